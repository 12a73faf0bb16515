import { useSession } from "../app/session";
import type { Upload } from "../browser/files";
import { Confirmation } from "../components/Confirmation";
import { countOf } from "../format/numbers";
import type { FileJob, FileReport, PaymentFile } from "../service/generated";
import { useAction } from "../service/queries";
import { countUnpaid, FileTotals } from "./FileTotals";

interface Props {
  upload: Upload;
  options: Omit<PaymentFile, "content">;
  report: FileReport;
  onStart: (job: FileJob) => void;
  onClose: () => void;
}

export function PayFileDialog({ upload, options, report, onStart, onClose }: Props) {
  const { wallet } = useSession();
  const hidden = report.payments.filter((line) => line.circle !== null).map((line) => line.place);
  const file = {
    ...options,
    hidden,
    content: upload.content,
    file_name: upload.name,
    payer: wallet.address,
  };
  const pay = useAction("wallet_pay_file", { onSuccess: onStart });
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
