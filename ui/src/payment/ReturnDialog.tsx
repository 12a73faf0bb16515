import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { navigate } from "../browser/route";
import { Confirmation } from "../components/Confirmation";
import { Fact, Facts } from "../components/Facts";
import { formatMoney } from "../format/amount";
import type { Payment } from "../service/methods";
import { useAction } from "../service/queries";
import { useLookupId } from "./useLookupId";

export function ReturnDialog({ payment, onClose }: { payment: Payment; onClose: () => void }) {
  const { wallet } = useSession();
  const id = useLookupId(payment);
  const sendBack = useAction("wallet_return");

  function confirm() {
    sendBack.mutate(
      { id, payer: wallet.address, wait: "paid" },
      { onSuccess: (returned) => navigate("payment", returned.id) },
    );
  }

  return (
    <Confirmation
      title="Return this payment?"
      verb={`Return ${formatMoney(payment.amount, payment.asset)}`}
      action={sendBack}
      onConfirm={confirm}
      onClose={onClose}
    >
      <p className="muted">
        All of it goes back, with its reference. A payment is returned only once, however often you
        ask.
      </p>
      <Facts>
        <Fact label="To">
          <Party inFull address={payment.counterparty} />
        </Fact>
      </Facts>
    </Confirmation>
  );
}
