import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useIsOnline, useSession } from "../app/session";
import { call } from "../service/call";
import type { JointRun } from "../service/generated";
import { reread, useAction, useRead } from "../service/queries";

// No event announces an invitation, or another party's message.
const RUN_POLL_MS = 1_500;
const LIST_POLL_MS = 3_000;
const INVITATIONS_POLL_MS = 10_000;

export function isOpen({ status }: JointRun): boolean {
  return status === "invited" || status === "running";
}

export function useRuns() {
  return useRead(
    "wallet_runs",
    {},
    { refetchInterval: ({ state }) => state.data !== undefined && LIST_POLL_MS },
  );
}

/** The runs that wait for this wallet's answer. */
export function useInvitations(): JointRun[] {
  const { wallet } = useSession();
  const enabled = useIsOnline() && !wallet.view_only;
  const { data = [] } = useRead(
    "wallet_runs",
    {},
    { enabled, staleTime: LIST_POLL_MS, refetchInterval: INVITATIONS_POLL_MS },
  );
  return wallet.view_only ? [] : data.filter(({ status }) => status === "invited");
}

/** Only for a view that shows the result: reading it this way lets the wallet pay what it says. */
export function useShownRun(id: string) {
  return useQuery({
    queryKey: ["page_show_run", { id }],
    // A hidden tab shows nothing, so it reads again once the user is back.
    queryFn: ({ signal }) => call(document.hidden ? "wallet_run" : "page_show_run", { id }, signal),
    refetchOnWindowFocus: true,
    refetchInterval: ({ state }) =>
      state.data !== undefined && isOpen(state.data.run) && RUN_POLL_MS,
    gcTime: 0,
  });
}

/** Joins or declines a run, and is done once its page shows that. */
export function useRunAnswer<M extends "page_join_run" | "page_decline_run">(method: M) {
  const client = useQueryClient();
  return useAction(method, { onSuccess: () => reread(client, "page_show_run", "wallet_runs") });
}
