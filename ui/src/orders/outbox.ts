import { sleep } from "../browser/sleep";
import { isUnresolved } from "../format/status";
import { call } from "../service/call";
import { isOutage } from "../service/errors";
import type { Address } from "../service/generated";
import { advance, canAdvance } from "./advance";
import { needsFollowing, placeFound, type PlacedOrder } from "./order";

const RETRY_MS = 2_000;

/**
 * Sees a wallet's orders through, whichever view is open. The tab stores each before it is first
 * sent, so a reload carries it on. The service's journal has those that other tabs began.
 */
export class Outbox {
  private readonly key: string;
  private placed: PlacedOrder[];
  private readonly followers = new Map<string, AbortController>();
  private readonly listeners = new Set<() => void>();
  /** Tells other tabs of a cancellation, or their next retry would order the payment again. */
  private otherTabs?: BroadcastChannel;

  constructor(private readonly payer: Address) {
    this.key = `tacit.orders.${payer}`;
    this.placed = JSON.parse(sessionStorage.getItem(this.key) ?? "[]") as PlacedOrder[];
  }

  /** Takes up the stored orders, and returns what stops following them. */
  start(): () => void {
    const otherTabs = (this.otherTabs = new BroadcastChannel(this.key));
    otherTabs.onmessage = ({ data: id }: MessageEvent<string>) => {
      const placed = this.find(id);
      if (placed && isUnresolved(placed.status)) this.put(asCancelling(placed));
    };
    for (const { order } of this.placed) void this.follow(order.id);
    const search = new AbortController();
    void this.takeUpUnresolved(search.signal);
    return () => {
      search.abort();
      otherTabs.close();
      for (const follower of this.followers.values()) follower.abort();
    };
  }

  readonly orders = (): PlacedOrder[] => this.placed;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  find(id: string): PlacedOrder | undefined {
    return this.placed.find(({ order }) => order.id === id);
  }

  /** Adds or replaces an order, and starts on its task. */
  put(placed: PlacedOrder): void {
    const { id } = placed.order;
    if (this.find(id)) this.amend(id, placed);
    else this.store([...this.placed, placed]);
    void this.follow(id);
  }

  cancel(placed: PlacedOrder): void {
    this.otherTabs?.postMessage(placed.order.id);
    this.put(asCancelling(placed));
  }

  /** Frees an order's form for the next one. One that needs following is never dropped. */
  dismiss(id: string): void {
    const placed = this.find(id);
    if (placed && needsFollowing(placed)) this.amend(id, { holdsForm: false });
    else this.forget(id);
  }

  forget(id: string): void {
    this.followers.get(id)?.abort();
    this.store(this.placed.filter(({ order }) => order.id !== id));
  }

  /** Watches the journal's payments that may still be paid. Only the user sends one again. */
  private async takeUpUnresolved(signal: AbortSignal): Promise<void> {
    const { payer } = this;
    // An answer can be older than an order's outcome, and must not bring it back.
    const seen = new Set(this.placed.map(({ order }) => order.id));
    const unsubscribe = this.subscribe(() => {
      for (const { order } of this.placed) seen.add(order.id);
    });
    while (!signal.aborted) {
      try {
        const found = await call("page_unresolved_payments", { payer }, signal);
        for (const placed of found.payments.map((payment) => placeFound(payment, payer))) {
          if (!seen.has(placed.order.id)) this.put(placed);
        }
        if (!found.more_may_come) break;
      } catch (error) {
        if (!isOutage(error)) break;
      }
      await sleep(RETRY_MS);
    }
    unsubscribe();
  }

  private async follow(id: string): Promise<void> {
    this.followers.get(id)?.abort();
    const follower = new AbortController();
    this.followers.set(id, follower);
    const current = () => (follower.signal.aborted ? undefined : this.find(id));

    for (let placed = current(); placed && canAdvance(placed); placed = current()) {
      const change = await advance(placed, follower.signal);
      if (follower.signal.aborted) return;
      this.amend(id, change);
      if ((change.status ?? placed.status) === placed.status) await sleep(RETRY_MS);
    }
  }

  private amend(id: string, change: Partial<PlacedOrder>): void {
    this.store(this.placed.map((each) => (each.order.id === id ? { ...each, ...change } : each)));
  }

  private store(placed: PlacedOrder[]): void {
    sessionStorage.setItem(this.key, JSON.stringify(placed));
    this.placed = placed;
    for (const listener of this.listeners) listener();
  }
}

function asCancelling(placed: PlacedOrder): PlacedOrder {
  return { ...placed, task: "cancel", reason: null };
}
