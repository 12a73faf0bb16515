import { ReceiptText, UserRoundPlus } from "lucide-react";
import { useState } from "react";
import { useSession } from "../app/session";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { ErrorNotice } from "../components/Notice";
import { AddContactDialog } from "../contacts/AddContactDialog";
import { isIrrevocable } from "../format/status";
import type { Payment } from "../service/generated";
import { useAction } from "../service/queries";
import { ReturnButton } from "./ReturnButton";
import { useLookupId } from "./useLookupId";

export function PaymentActions({ payment }: { payment: Payment }) {
  const { wallet } = useSession();
  const [adding, setAdding] = useState(false);
  const receipt = useAction("wallet_receipt", { onSuccess: saveDownload });
  const id = useLookupId(payment);
  const { kind, status, direction, counterparty } = payment;
  if (kind !== "transfer" || !isIrrevocable(status)) return null;

  return (
    <Card
      title="Receipt and more"
      description={
        payment.memo_unreadable
          ? "A payment with an unreadable memo has no receipt."
          : "Whoever you give the receipt to can check this payment's amount and memo, and learns nothing else."
      }
    >
      <div className="row">
        {!payment.memo_unreadable && (
          <Button
            icon={ReceiptText}
            busy={receipt.isPending}
            onClick={() => receipt.mutate({ id })}
          >
            Download receipt
          </Button>
        )}
        {direction === "in" && !wallet.view_only && <ReturnButton payment={payment} />}
        {payment.counterparty_name === null && (
          <Button icon={UserRoundPlus} onClick={() => setAdding(true)}>
            Add to contacts
          </Button>
        )}
      </div>
      <ErrorNotice error={receipt.error} />
      {adding && <AddContactDialog address={counterparty} onClose={() => setAdding(false)} />}
    </Card>
  );
}
