import { createContext, use, useLayoutEffect, useSyncExternalStore } from "react";
import { needsFollowing, type FormKind, type PlacedOrder } from "./order";
import type { Outbox } from "./outbox";

export const OutboxContext = createContext<{
  outbox: Outbox;
  /** The IDs of the orders that the open view shows. */
  shown: string[];
  setShown: (change: (shown: string[]) => string[]) => void;
} | null>(null);

function useOutboxContext() {
  const context = use(OutboxContext);
  if (!context) throw new Error("no wallet is unlocked");
  return context;
}

export function useOutbox(): Outbox {
  return useOutboxContext().outbox;
}

export function usePlacedOrders(): PlacedOrder[] {
  const { subscribe, orders } = useOutbox();
  return useSyncExternalStore(subscribe, orders);
}

export function usePlacedOrder(id: string | undefined): PlacedOrder | undefined {
  return usePlacedOrders().find(({ order }) => order.id === id);
}

/** The order that stands in the place of its form. */
export function useEnteredOrder(kind: FormKind): PlacedOrder | undefined {
  return usePlacedOrders().find(({ order, holdsForm }) => holdsForm && order.kind === kind);
}

export function useUnshownOrders(): PlacedOrder[] {
  const { shown } = useOutboxContext();
  return usePlacedOrders().filter(({ order }) => !shown.includes(order.id));
}

/** Says that this view shows an order. An outcome that was seen here is forgotten on leaving. */
export function useShowing(id: string | undefined): void {
  const { outbox, setShown } = useOutboxContext();
  useLayoutEffect(() => {
    if (id === undefined) return undefined;
    setShown((shown) => [...shown, id]);
    return () => {
      setShown((shown) => shown.filter((other) => other !== id));
      const placed = outbox.find(id);
      if (placed && !needsFollowing(placed)) outbox.forget(id);
    };
  }, [id, outbox, setShown]);
}
