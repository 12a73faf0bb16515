import { useState } from "react";
import { useSession } from "../app/session";
import { useBalances } from "../app/useBalances";
import type { Upload } from "../browser/files";
import { useTabState } from "../browser/useTabState";
import { Card } from "../components/Card";
import { SelectField } from "../components/Field";
import { FileDrop } from "../components/FileDrop";
import type { FileAnswers } from "./answers";
import { FileCheck } from "./FileCheck";
import { FileProgress } from "./FileProgress";
import type { FileRun } from "./run";

export function PayFile() {
  const { wallet } = useSession();
  const [run, setRun] = useTabState<FileRun>(`tacit.file.${wallet.address}`);
  const [upload, setUpload] = useState<Upload | null>(null);
  const [asset, setAsset] = useState(run?.asset);
  const [direct, setDirect] = useState(run?.direct ?? false);
  const [answers, setAnswers] = useState<FileAnswers>({});
  const assets = useBalances().data?.map((balance) => balance.asset) ?? [];

  /** Answers belong to their list, and either of these makes it another. */
  function choose(file: Upload | null, inAsset: string | undefined) {
    setUpload(file);
    setAsset(inAsset);
    setAnswers({});
    setRun(null);
  }

  if (run) {
    return (
      <FileProgress
        run={run}
        onCheckAgain={upload ? () => setRun(null) : undefined}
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
      {upload && (
        <FileCheck
          key={upload.id}
          {...{ upload, asset, direct, answers }}
          onDirect={setDirect}
          onAnswers={setAnswers}
          onStart={setRun}
        />
      )}
    </>
  );
}
