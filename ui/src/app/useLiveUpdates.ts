import { useQueryClient, type QueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { sleep } from "../browser/sleep";
import { call } from "../service/call";
import { isOutage } from "../service/errors";
import type { Payment } from "../service/generated";
import { reread } from "../service/queries";
import { useIsOnline } from "./session";

const WAIT_SECONDS = 25;
const RETRY_MS = 2_000;

/** Keeps every view current while there is a connection. Returns the last payment to arrive. */
export function useLiveUpdates(): Payment | null {
  const client = useQueryClient();
  const online = useIsOnline();
  const [arrival, setArrival] = useState<Payment | null>(null);

  useEffect(() => {
    if (!online) return undefined;
    const controller = new AbortController();
    void client.refetchQueries({ type: "active", predicate: ({ state }) => isOutage(state.error) });
    void followEvents(client, setArrival, controller.signal);
    return () => controller.abort();
  }, [client, online]);

  return arrival;
}

async function followEvents(
  client: QueryClient,
  onArrival: (payment: Payment) => void,
  signal: AbortSignal,
): Promise<void> {
  let after = "now";
  while (!signal.aborted) {
    try {
      const params = { after, wait_seconds: WAIT_SECONDS };
      const { events, cursor } = await call("wallet_events", params, signal);
      const arrival = events.findLast(({ payment }) => payment.direction === "in");
      if (arrival) onArrival(arrival.payment);
      // Views may have loaded before the first cursor, and missed a change in between.
      if (events.length > 0 || after === "now") {
        await reread(
          client,
          "wallet_balances",
          "wallet_history",
          "wallet_daily_balances",
          "wallet_payment",
          "wallet_forecast",
          "wallet_request",
          "wallet_requests",
          "page_names",
          "page_show_run",
        );
      }
      after = cursor;
    } catch {
      after = "now";
      await sleep(RETRY_MS);
    }
  }
}
