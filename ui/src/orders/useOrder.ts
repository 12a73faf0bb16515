import { useEffect, useState } from "react";
import { useSession } from "../app/session";
import { routeOf } from "../browser/route";
import { useTabState } from "../browser/useTabState";
import { advance, NEXT_STATUS } from "./advance";
import {
  isIrrevocable,
  showsOrder,
  type OrderKind,
  type Progress,
  type ReviewedOrder,
} from "./order";

export interface PlacedOrder extends Progress {
  order: ReviewedOrder;
}

export interface OrderControl {
  kind: OrderKind;
  placed: PlacedOrder | null;
  /** What the order is waiting out. */
  delay: string | null;
  place: (order: ReviewedOrder) => void;
  halt: () => void;
  resume: () => void;
  dismiss: () => void;
}

/** Sees one order through. The tab stores it before it is first sent, so a reload carries it on. */
export function useOrder(kind: OrderKind): OrderControl {
  const { wallet } = useSession();
  const [placed, store] = useTabState<PlacedOrder>(`tacit.${kind}.${wallet.address}`);
  const [delay, setDelay] = useState<string | null>(null);

  useEffect(() => {
    if (placed?.halt !== null || !NEXT_STATUS[placed.status]) return undefined;
    const { order, status } = placed;
    const controller = new AbortController();
    const { signal } = controller;
    void advance({ kind, order, from: status, signal, onDelay: setDelay }).then((progress) => {
      if (!signal.aborted) store({ order, ...progress });
    });
    return () => {
      controller.abort();
      setDelay(null);
    };
  }, [kind, placed, store]);

  // Once the user has seen the outcome and gone elsewhere, the next visit starts afresh.
  const hasOutcome =
    placed !== null && (isIrrevocable(placed.status) || placed.status === "failed");
  useEffect(() => {
    if (!hasOutcome) return undefined;
    function onLeaving({ oldURL }: HashChangeEvent) {
      if (showsOrder(routeOf(new URL(oldURL).hash), kind)) store(null);
    }
    addEventListener("hashchange", onLeaving);
    return () => removeEventListener("hashchange", onLeaving);
  }, [kind, hasOutcome, store]);

  return {
    kind,
    placed,
    delay,
    place: (order) => store({ order, status: "unsent", halt: null }),
    halt: () => store(placed && { ...placed, halt: "You stopped waiting." }),
    resume: () => store(placed && { ...placed, halt: null }),
    dismiss: () => store(null),
  };
}
