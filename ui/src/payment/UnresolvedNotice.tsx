import { useSession } from "../app/session";
import { isUnresolved } from "../format/status";
import { placeFound } from "../orders/order";
import { OrderNotice } from "../orders/OrderNotice";
import { usePlacedOrder } from "../orders/useOutbox";
import type { Payment } from "../service/generated";
import { useReturn } from "./useReturn";

/** Offers to finish or cancel a payment, or its return, while that may still be paid. */
export function UnresolvedNotice({ payment }: { payment: Payment }) {
  const found = placeFound(useReturn(payment) ?? payment, useSession().wallet.address);
  // Once this tab follows the order, it has a notice at the top of every view.
  const isFollowed = usePlacedOrder(found.order.id) !== undefined;
  return !isFollowed && isUnresolved(found.status) && <OrderNotice named placed={found} />;
}
