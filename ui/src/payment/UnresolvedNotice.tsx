import { useSession } from "../app/session";
import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Notice } from "../components/Notice";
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
  const { circle, cycle, status } = payment;
  if (circle !== null && cycle !== null && isUnresolved(status)) {
    return (
      <Notice
        tone="warning"
        title="The payment may still be paid"
        action={<ButtonLink href={href("circles", circle)}>See the circle</ButtonLink>}
      >
        It is paid if cycle {cycle} settles, so do not pay it in another way.
      </Notice>
    );
  }
  return !isFollowed && isUnresolved(found.status) && <OrderNotice named placed={found} />;
}
