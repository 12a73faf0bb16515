import { useState } from "react";
import { useSession } from "../app/session";
import { useBalances } from "../app/useBalances";
import type { Upload } from "../browser/files";
import { useTabState } from "../browser/useTabState";
import { Card } from "../components/Card";
import { SelectField } from "../components/Field";
import { FileDrop } from "../components/FileDrop";
import type { FileJob } from "../service/generated";
import type { FileAnswers } from "./answers";
import { FileCheck } from "./FileCheck";
import { FileProgress } from "./FileProgress";
import { RecentFiles } from "./RecentFiles";

export function PayFile() {
  const { wallet } = useSession();
  const [job, setJob] = useTabState<FileJob>(`tacit.file.${wallet.address}`);
  const [upload, setUpload] = useState<Upload | null>(null);
  const [asset, setAsset] = useState(job?.asset ?? undefined);
  const [direct, setDirect] = useState(job?.direct ?? false);
  const [answers, setAnswers] = useState<FileAnswers>({});
  const assets = useBalances().data?.map((balance) => balance.asset) ?? [];

  /** Answers belong to their list, and either of these makes it another. */
  function choose(file: Upload | null, inAsset: string | undefined) {
    setUpload(file);
    setAsset(inAsset);
    setAnswers({});
    setJob(null);
  }

  /** If the file turns out to be unfinished, it is chosen again with the same options. */
  function follow(found: FileJob) {
    setAsset(found.asset ?? undefined);
    setDirect(found.direct);
    setJob(found);
  }

  if (job) {
    return (
      <FileProgress
        job={job}
        onCheckAgain={upload ? () => setJob(null) : undefined}
        onClose={(isComplete) => {
          choose(null, asset);
          // An unfinished file is chosen again, and its other lines must go the same way.
          if (isComplete) setDirect(false);
        }}
      />
    );
  }
  return (
    <>
      <Card
        title="Pay from a file"
        description="The whole file is checked first, and nothing is paid until you confirm."
      >
        <FileDrop
          label="Payment file"
          hint="CSV, Excel or ISO 20022 pain.001. A table needs the columns payee and amount."
          upload={upload}
          onUpload={(file) => choose(file, asset)}
        />
        <div className="narrow">
          <SelectField
            label="Asset for lines that name none"
            none="None: every line names its own"
            options={assets}
            value={asset ?? ""}
            onChange={(chosen) => choose(upload, chosen || undefined)}
          />
        </div>
      </Card>
      {upload ? (
        <FileCheck
          key={upload.id}
          {...{ upload, asset, direct, answers }}
          onDirect={setDirect}
          onAnswers={setAnswers}
          onStart={setJob}
        />
      ) : (
        <RecentFiles onFollow={follow} />
      )}
    </>
  );
}
