import { useEffect } from "react";
import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { href, navigate } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { Dialog } from "../components/Dialog";
import { Fact, Facts } from "../components/Facts";
import { formatMoney } from "../format/amount";
import { isIrrevocable } from "../format/status";
import { placeNew, type PlacedOrder } from "../orders/order";
import { OrderNotice } from "../orders/OrderNotice";
import { OrderSummary } from "../orders/OrderSummary";
import { useOutbox, usePlacedOrder, useShowing } from "../orders/useOutbox";
import type { Payment } from "../service/generated";
import { useLookupId } from "./useLookupId";

export function ReturnDialog({ payment, onClose }: { payment: Payment; onClose: () => void }) {
  const { counterparty: payee, amount, asset, ref } = payment;
  const payer = useSession().wallet.address;
  const outbox = useOutbox();
  const id = useLookupId(payment);
  const placed = usePlacedOrder(id);
  if (placed) return <ReturnProgress {...{ placed, onClose }} />;

  return (
    <Confirmation
      title="Return this payment?"
      verb={`Return ${formatMoney(amount, asset)}`}
      onConfirm={() =>
        outbox.put(placeNew({ kind: "return", id, payer, payee, amount, asset, ref, memo: "" }))
      }
      onClose={onClose}
    >
      <p className="muted">
        All of it goes back, with its reference. A payment is returned only once, however often you
        ask.
      </p>
      <Facts>
        <Fact label="To">
          <Party inFull address={payee} />
        </Fact>
      </Facts>
    </Confirmation>
  );
}

/** Closing this leaves the return to go on, under a notice at the top of every view. */
function ReturnProgress({ placed, onClose }: { placed: PlacedOrder; onClose: () => void }) {
  const { order, status, task, paidBefore } = placed;
  const paidId = isIrrevocable(status) ? placed.paymentId : null;
  const wentAsOrdered = task !== "cancel" && !paidBefore;
  useShowing(order.id);
  useEffect(() => {
    if (paidId !== null && wentAsOrdered) navigate("payment", paidId);
  }, [paidId, wentAsOrdered]);

  return (
    <Dialog step title="Your return" onClose={onClose}>
      <OrderSummary order={order} />
      <OrderNotice
        placed={placed}
        afterwards={
          paidId && <ButtonLink href={href("payment", paidId)}>See the return</ButtonLink>
        }
      />
    </Dialog>
  );
}
