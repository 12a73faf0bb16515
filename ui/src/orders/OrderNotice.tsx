import type { ReactNode } from "react";
import { useIsOnline } from "../app/session";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { formatMoney } from "../format/amount";
import { notesOf } from "../format/payment";
import { isUnresolved } from "../format/status";
import { needsFollowing, type PlacedOrder } from "./order";
import { OrderActions } from "./OrderActions";
import { OrderPayee } from "./OrderPayee";
import { stageOf } from "./stage";
import { newsOf } from "./wording";

interface Props {
  placed: PlacedOrder;
  /** Says which order it is, where the view around it does not. */
  named?: boolean;
  /** What to offer once it has an outcome. */
  afterwards?: ReactNode;
}

/** Where an order stands, and what can be done about it. */
export function OrderNotice({ placed, named, afterwards }: Props) {
  const { order, status } = placed;
  const stage = stageOf(placed, useIsOnline());
  const { tone, title, text } = newsOf(placed, stage);
  const notes = notesOf(order);
  const actions = (
    <>
      <OrderActions {...{ placed, stage }} />
      {!needsFollowing(placed) && afterwards}
    </>
  );
  return (
    <div aria-live="polite">
      <Notice tone={tone} title={title} action={isUnresolved(status) ? actions : afterwards}>
        {named && (
          <p className="truncated">
            {formatMoney(order.amount, order.asset)} to <OrderPayee order={order} />
            {notes && (
              <>
                {" "}
                · <UserText>{notes}</UserText>
              </>
            )}
          </p>
        )}
        {text}
      </Notice>
    </div>
  );
}
