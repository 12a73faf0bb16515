import { useIsOnline } from "../app/session";
import { Button } from "../components/Button";
import { OrderNotice } from "./OrderNotice";
import { stageOf, type Stage } from "./stage";
import { useOutbox, useUnshownOrders } from "./useOutbox";

/** A user who has left an order's form expects these, and need not be told. */
const UNEVENTFUL: Stage[] = ["sending", "paid"];

/** Tells what is becoming of the orders that the open view does not show. */
export function OrderAlerts() {
  const outbox = useOutbox();
  const online = useIsOnline();
  return useUnshownOrders()
    .filter((placed) => !placed.holdsForm || !UNEVENTFUL.includes(stageOf(placed, online)))
    .map((placed) => (
      <OrderNotice
        key={placed.order.id}
        named
        placed={placed}
        afterwards={<Button onClick={() => outbox.forget(placed.order.id)}>Dismiss</Button>}
      />
    ));
}
