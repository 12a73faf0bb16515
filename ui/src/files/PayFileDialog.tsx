import { useSession } from "../app/session";
import type { Upload } from "../browser/files";
import { Confirmation } from "../components/Confirmation";
import { countOf } from "../format/numbers";
import type { FileReport, PaymentFile } from "../service/generated";
import { useAction } from "../service/queries";
import { countUnpaid, FileTotals } from "./FileTotals";
import { newRun, type FileRun } from "./run";

interface Props {
  upload: Upload;
  options: Omit<PaymentFile, "content"> & { direct: boolean };
  report: FileReport;
  onStart: (run: FileRun) => void;
  onClose: () => void;
}

export function PayFileDialog({ upload, options, report, onStart, onClose }: Props) {
  const { wallet } = useSession();
  const { asset, direct } = options;
  const hidden = report.payments.filter((line) => line.circle !== null).map((line) => line.place);
  const file = { ...options, hidden, content: upload.content, payer: wallet.address };
  const pay = useAction("page_pay_file", {
    onSuccess: ({ job }) => onStart(newRun({ job, fileName: upload.name, asset, direct }, report)),
  });
  return (
    <Confirmation
      title={`Make ${countOf(countUnpaid(report), "payment")}?`}
      verb="Pay now"
      action={pay}
      onConfirm={() => pay.mutate(file)}
      onClose={onClose}
    >
      <FileTotals totals={report.totals} />
      <p className="muted">Payments cannot be taken back. Only their payees can return them.</p>
    </Confirmation>
  );
}
