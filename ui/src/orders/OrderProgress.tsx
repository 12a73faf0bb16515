import { useIsOnline } from "../app/session";
import { href } from "../browser/route";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { isIrrevocable } from "../format/status";
import type { FormKind, PlacedOrder } from "./order";
import { OrderActions } from "./OrderActions";
import { OrderSummary } from "./OrderSummary";
import { stageOf } from "./stage";
import { Steps } from "./Steps";
import { useShowing } from "./useOutbox";
import { FORM_WORDING, newsOf } from "./wording";

interface Props {
  kind: FormKind;
  placed: PlacedOrder;
  onClose: () => void;
}

export function OrderProgress({ kind, placed, onClose }: Props) {
  const { order, status, task } = placed;
  const wording = FORM_WORDING[kind];
  const stage = stageOf(placed, useIsOnline());
  const { tone, title, text } = newsOf(placed, stage);
  const isPaid = isIrrevocable(status);
  useShowing(order.id);

  if (status === "failed" || (task !== "send" && !isPaid)) {
    return (
      <Card key={stage} step title={title}>
        <OrderSummary order={order} />
        <Notice tone={tone}>{text}</Notice>
        <div className="row">
          {status !== "failed" && <OrderActions {...{ placed, stage }} />}
          <Button onClick={onClose}>{status === "failed" ? "Back to the form" : "Close"}</Button>
        </div>
      </Card>
    );
  }
  return (
    <Card step title={status === "settled" ? wording.done : wording.underWay}>
      <OrderSummary order={order} />
      <Steps status={status} preparing={wording.preparing} />
      {stage !== "sending" && stage !== "paid" && <Notice {...{ tone, title }}>{text}</Notice>}
      {isPaid ? (
        <div key="paid" className="row">
          <Button variant="primary" onClick={onClose}>
            {wording.another}
          </Button>
          <ButtonLink href={href("payment", order.id)}>See details</ButtonLink>
        </div>
      ) : (
        <div className="row end">
          <OrderActions {...{ placed, stage }} />
        </div>
      )}
    </Card>
  );
}
