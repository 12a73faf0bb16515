import { useState } from "react";
import { useSession } from "../app/session";
import { SenderField, sendersOf } from "../approvals/SenderField";
import type { Upload } from "../browser/files";
import { Confirmation } from "../components/Confirmation";
import type { FileJob, FileReport, PaymentFile } from "../service/generated";
import { useAction } from "../service/queries";
import { FileTotals } from "./FileTotals";
import type { Plan } from "./plan";

interface Props {
  upload: Upload;
  options: Omit<PaymentFile, "content">;
  report: FileReport;
  plan: Plan;
  onStart: (job: FileJob) => void;
  onClose: () => void;
}

export function PayFileDialog({ upload, options, report, plan, onStart, onClose }: Props) {
  const { wallet } = useSession();
  const [sender, setSender] = useState("");
  const hidden = report.payments.filter((line) => line.circle !== null).map((line) => line.place);
  const file = {
    ...options,
    hidden,
    senders: sendersOf(sender),
    content: upload.content,
    file_name: upload.name,
    payer: wallet.address,
  };
  const pay = useAction("wallet_pay_file", { onSuccess: onStart });
  return (
    <Confirmation
      title={plan.question}
      verb={plan.verb}
      action={pay}
      onConfirm={() => pay.mutate(file)}
      onClose={onClose}
    >
      <FileTotals totals={report.totals} />
      <p className="muted">{plan.caution}</p>
      {plan.makesList && <SenderField value={sender} onChange={setSender} />}
    </Confirmation>
  );
}
