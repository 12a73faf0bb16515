import { useKnownParties } from "../app/useKnownParties";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import type { OrderKind, ReviewedOrder } from "./order";
import { OrderSummary } from "./OrderSummary";
import { WORDING } from "./wording";

interface Props {
  kind: OrderKind;
  order: ReviewedOrder;
  onConfirm: () => void;
  onBack: () => void;
}

export function OrderReview({ kind, order, onConfirm, onBack }: Props) {
  const { review, caution, verb } = WORDING[kind];
  const isKnown = useKnownParties().some(({ address }) => address === order.payee);
  return (
    <Card step title={review} description={caution}>
      <OrderSummary order={order} />
      {!isKnown && (
        <Notice tone="warning" title="This address is not among your contacts">
          Compare all of it with the one that your payee gave you.
        </Notice>
      )}
      <div className="row">
        <Button variant="primary" onClick={onConfirm}>
          {verb} {formatMoney(order.amount, order.asset)}
        </Button>
        <Button onClick={onBack}>Change</Button>
      </div>
    </Card>
  );
}
