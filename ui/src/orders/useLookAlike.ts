import { isIrrevocable, isUnresolved } from "../format/status";
import type { Payment, Review } from "../service/generated";
import { useRead } from "../service/queries";
import {
  looksAlike,
  placeFound,
  REVIEW_METHODS,
  type FormKind,
  type Order,
  type PlacedOrder,
} from "./order";
import { usePlacedOrders } from "./useOutbox";

const POLL_MS = 1_000;

interface LookAlike {
  /** An earlier order that the new one has to wait for, or has waited for. */
  awaited: PlacedOrder | undefined;
  paid: Payment | undefined;
  mustWait: boolean;
  /** Why the new order cannot be paid any more, such as that the earlier one took the money. */
  error: Error | null;
}

/** The earlier payment that an order under review may be a repeat of. */
export function useLookAlike(kind: FormKind, order: Order, review: Review): LookAlike {
  const { payer, payee, amount, asset } = order;
  const alike = usePlacedOrders().filter((placed) => looksAlike(placed.order, order));
  // An order whose calls never reached the journal is known only to this tab.
  const underWay = alike.find(({ status }) => isUnresolved(status));
  const hasWaited = alike.length > 0 || isOpen(review.similar);

  const { data = review, error } = useRead(
    REVIEW_METHODS[kind],
    { payee, amount, asset },
    { enabled: hasWaited, refetchInterval: POLL_MS, gcTime: 0 },
  );
  const { similar } = data;
  const found = similar && isOpen(similar) ? placeFound(similar, payer) : undefined;
  const awaited =
    alike.find((placed) => placed.order.id === found?.order.id) ??
    found ??
    underWay ??
    alike.at(-1);
  return {
    awaited,
    paid: similar && isIrrevocable(similar.status) ? similar : undefined,
    mustWait: found !== undefined || underWay !== undefined,
    error,
  };
}

function isOpen(payment: Payment | null): boolean {
  return payment !== null && isUnresolved(payment.status);
}
