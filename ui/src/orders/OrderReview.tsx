import { href } from "../browser/route";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { ErrorNotice, Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { formatMoney } from "../format/amount";
import { notesOf } from "../format/payment";
import { formatMoment } from "../format/time";
import { useLookupId } from "../payment/useLookupId";
import type { Payment, Review } from "../service/generated";
import { isOwnMove, type FormKind, type Order, type Routing } from "./order";
import { OrderNotice } from "./OrderNotice";
import { OrderSummary } from "./OrderSummary";
import { OrderRouting } from "./OrderRouting";
import { useLookAlike } from "./useLookAlike";
import { useShowing } from "./useOutbox";
import { useRouting } from "./useRouting";
import { FORM_WORDING } from "./wording";

interface Props {
  kind: FormKind;
  order: Order;
  review: Review;
  onConfirm: (routing: Routing) => void;
  onBack: () => void;
}

export function OrderReview({ kind, order, review, onConfirm, onBack }: Props) {
  const wording = FORM_WORDING[kind];
  const { awaited, paid, mustWait, error } = useLookAlike(kind, order, review);
  const way = useRouting(order, review);
  useShowing(awaited?.order.id);
  return (
    <Card step title={wording.review} description={wording.caution}>
      <OrderSummary order={order} />
      {review.name === null && (
        <Notice tone="warning" title="This address is not among your contacts">
          Compare all of it with the one that your payee gave you.
        </Notice>
      )}
      {kind === "payment" && <OrderRouting {...way} />}
      {awaited && (
        <div className="stack tight">
          <h3>An earlier {awaited.order.kind} looks like this one</h3>
          {mustWait && <p className="muted">This one has to wait for its outcome.</p>}
          <OrderNotice named placed={awaited} />
        </div>
      )}
      {paid && <PaidLately kind={kind} payment={paid} />}
      <ErrorNotice error={error} />
      <div className="row">
        {!mustWait && (
          <Button variant="primary" busy={way.isLoading} onClick={() => onConfirm(way.routing)}>
            {wording.verb} {formatMoney(order.amount, order.asset)}
          </Button>
        )}
        <Button onClick={onBack}>Change</Button>
      </div>
    </Card>
  );
}

function PaidLately({ kind, payment }: { kind: FormKind; payment: Payment }) {
  const what = isOwnMove(kind)
    ? `You made a ${kind} of the same amount`
    : "This payee got the same amount from you";
  return (
    <Notice
      tone="warning"
      title={`${what} on ${formatMoment(payment.time)}`}
      action={
        <ButtonLink href={href("payment", useLookupId(payment))}>See that payment</ButtonLink>
      }
    >
      <p className="truncated">
        <UserText>{notesOf(payment)}</UserText>
      </p>
      Go on only if this is another one.
    </Notice>
  );
}
