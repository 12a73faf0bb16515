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
import { OrderRouting } from "../orders/OrderRouting";
import { OrderSummary } from "../orders/OrderSummary";
import { useOutbox, usePlacedOrder, useShowing } from "../orders/useOutbox";
import { useRouting } from "../orders/useRouting";
import type { Payment } from "../service/generated";
import { useLookupId } from "./useLookupId";

interface Props {
  payment: Payment;
  onClose: () => void;
}

export function ReturnDialog({ payment, onClose }: Props) {
  const placed = usePlacedOrder(useLookupId(payment));
  if (placed) return <ReturnProgress {...{ placed, onClose }} />;
  return <ReturnReview {...{ payment, onClose }} />;
}

function ReturnReview({ payment, onClose }: Props) {
  const { counterparty: payee, amount, asset, ref, circle, cycle } = payment;
  const payer = useSession().wallet.address;
  const outbox = useOutbox();
  const terms = { id: useLookupId(payment), payer, payee, amount, asset, ref, memo: "" };
  const way = useRouting(terms);

  return (
    <Confirmation
      title="Return this payment?"
      verb={`Return ${formatMoney(amount, asset)}`}
      isLoading={way.isLoading}
      onConfirm={() => outbox.put(placeNew({ kind: "return", ...terms, ...way.routing }))}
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
      <OrderRouting {...way} />
      {circle !== null && cycle === null && (
        <p className="hint">
          This payment came through a circle. A prompt return suggests to the network that you were
          its payee.
        </p>
      )}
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
