import { href } from "../browser/route";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { isIrrevocable } from "./order";
import { OrderSummary } from "./OrderSummary";
import { Steps } from "./Steps";
import type { OrderControl, PlacedOrder } from "./useOrder";
import { WORDING } from "./wording";

interface Props {
  placed: PlacedOrder;
  control: OrderControl;
  onClose: () => void;
}

export function OrderProgress({ placed: { order, status, halt }, control, onClose }: Props) {
  const { kind, delay } = control;
  const wording = WORDING[kind];
  const isPaid = isIrrevocable(status);

  if (status === "failed") {
    return (
      <Card key="failed" step title={wording.failed}>
        <OrderSummary order={order} />
        <Notice tone="bad" title="No money has moved">
          {halt}
        </Notice>
        <Button onClick={onClose}>Back to the form</Button>
      </Card>
    );
  }
  if (halt !== null && !isPaid) {
    return (
      <Card key="unknown" step title={wording.unknown} description={halt}>
        <OrderSummary order={order} />
        <Notice tone="warning" title="It may still go through">
          Trying again here never pays twice. If you close this instead, wait until your activity
          shows its outcome before you enter it anew.
        </Notice>
        <div className="row">
          <Button variant="primary" onClick={control.resume}>
            Try again
          </Button>
          <Button onClick={onClose}>Close</Button>
        </div>
      </Card>
    );
  }
  return (
    <Card step title={status === "settled" ? wording.done : wording.underWay}>
      <OrderSummary order={order} />
      <Steps status={status} preparing={wording.preparing} />
      {delay !== null && !isPaid && (
        <Notice
          tone="warning"
          title="This is taking longer than usual"
          action={<Button onClick={control.halt}>Stop waiting</Button>}
        >
          {delay} Your wallet keeps trying, and will not pay twice.
        </Notice>
      )}
      {isPaid && (
        <div className="row">
          <Button variant="primary" onClick={onClose}>
            {wording.another}
          </Button>
          <ButtonLink href={href("payment", order.id)}>See details</ButtonLink>
        </div>
      )}
    </Card>
  );
}
