import { useSession } from "../app/session";
import { useListChange } from "../approvals/useLists";
import { Confirmation } from "../components/Confirmation";
import type { ScheduledPayment, StandingOrder } from "../service/generated";
import type { DialogEnds } from "./useRowDialog";
import { describeRhythm, nameOf } from "./wording";

const VOTING = "In a joint account this is your vote, and it may take other owners' votes too.";

/** Whether its list can no longer pay it, so that only its warning is left to remove. */
export function isOver({ status }: ScheduledPayment): boolean {
  return status === "missed" || status === "unknown";
}

export function CancelPaymentDialog({
  line,
  onDone,
  onClose,
}: DialogEnds & { line: ScheduledPayment }) {
  const { wallet, owners } = useSession();
  const cancel = useListChange("wallet_cancel_scheduled", ([after]) =>
    onDone(`The payment of ${nameOf(line)} ${outcomeOf(after ?? line)}`),
  );
  return (
    <Confirmation
      title={isOver(line) ? "Dismiss this warning?" : "Cancel this payment?"}
      verb={isOver(line) ? "Dismiss" : "Cancel the payment"}
      backVerb="Keep it"
      action={cancel}
      onConfirm={() => cancel.mutate({ payer: wallet.address, ids: [line.id] })}
      onClose={onClose}
    >
      <strong>{nameOf(line)}</strong>
      <p className="muted">
        {isOver(line)
          ? "Its list can no longer pay it. Dismissing it pays nothing."
          : `No other payment is affected. ${owners ? VOTING : ""}`}
      </p>
    </Confirmation>
  );
}

function outcomeOf({ status }: ScheduledPayment): string {
  switch (status) {
    case "cancelled":
      return "is cancelled.";
    case "paid":
    case "superseded":
      return "was made before it could be cancelled.";
    case "missed":
    case "unknown":
      return "is dismissed.";
    default:
      return "has your vote to cancel it. It can still be paid until enough owners have voted.";
  }
}

export function EndOrderDialog({ order, onDone, onClose }: DialogEnds & { order: StandingOrder }) {
  const { wallet, owners } = useSession();
  const end = useListChange("wallet_cancel_standing_order", (left) =>
    onDone(
      left.length === 0
        ? "The standing order is cancelled."
        : "The standing order has your vote to cancel it. It can still pay until enough owners have voted.",
    ),
  );
  return (
    <Confirmation
      title="Cancel this standing order?"
      verb="Cancel the order"
      backVerb="Keep it"
      action={end}
      onConfirm={() => end.mutate({ payer: wallet.address, id: order.id })}
      onClose={onClose}
    >
      <div>
        <strong>{nameOf({ ...order.next, due: null })}</strong>
        <p>{describeRhythm(order)}</p>
      </div>
      <p className="muted">None of its later payments will be made. {owners && VOTING}</p>
    </Confirmation>
  );
}
