import { useState } from "react";
import { useSession } from "../app/session";
import { useBalances } from "../app/useBalances";
import type { Upload } from "../browser/files";
import { useTabState } from "../browser/useTabState";
import { Card } from "../components/Card";
import { SelectField } from "../components/Field";
import { FileDrop } from "../components/FileDrop";
import { FileCheck } from "./FileCheck";
import { FileProgress } from "./FileProgress";
import type { FileOptions, FileRun } from "./run";

export function PayFile() {
  const { wallet } = useSession();
  const [run, setRun] = useTabState<FileRun>(`tacit.file.${wallet.address}`);
  const [upload, setUpload] = useState<Upload | null>(null);
  const [options, setOptions] = useState<FileOptions>({});
  const assets = useBalances().data?.map((balance) => balance.asset) ?? [];

  if (run) {
    return (
      <FileProgress
        run={run}
        onClose={(isComplete) => {
          // What is left of a run can be paid only under that run's own options.
          setOptions(isComplete ? { asset: run.options.asset } : run.options);
          setUpload(null);
          setRun(null);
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
          onUpload={setUpload}
        />
        <div className="narrow">
          <SelectField
            label="Asset for lines that name none"
            none="None: every line names its own"
            options={assets}
            value={options.asset ?? ""}
            onChange={(asset) => setOptions({ ...options, asset: asset || undefined })}
          />
        </div>
      </Card>
      {upload && (
        <FileCheck
          key={upload.id}
          upload={upload}
          options={options}
          onOptions={setOptions}
          onStart={setRun}
        />
      )}
    </>
  );
}
