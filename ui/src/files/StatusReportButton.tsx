import { FileDown } from "lucide-react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { ErrorNotice } from "../components/Notice";
import type { Params } from "../service/call";
import { useAction } from "../service/queries";

/** Downloads the outcome of each line of a file or a job, for accounting software. */
export function StatusReportButton<M extends "wallet_file_status" | "wallet_file_job_status">({
  method,
  params,
}: {
  method: M;
  params: Params<M>;
}) {
  const report = useAction(method, { onSuccess: saveDownload });
  return (
    <>
      <ErrorNotice error={report.error} />
      <div className="row">
        <Button icon={FileDown} busy={report.isPending} onClick={() => report.mutate(params)}>
          Download status report (pain.002)
        </Button>
      </div>
    </>
  );
}
