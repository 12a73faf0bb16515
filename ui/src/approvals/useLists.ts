import { keepPreviousData, useQueryClient } from "@tanstack/react-query";
import { useIsOnline, useSession, useSigner } from "../app/session";
import { PAGE_SIZE } from "../components/Pager";
import type { Method, Result } from "../service/call";
import type { ListQuery } from "../service/generated";
import { reread, useAction, useRead } from "../service/queries";

// No event announces a list, an approval or the start of a day.
export const POLL_MS = 3_000;
export const BACKGROUND_POLL_MS = 5_000;

export function useLists(offset = 0) {
  return useRead(
    "wallet_lists",
    { offset, limit: PAGE_SIZE },
    { refetchInterval: POLL_MS, placeholderData: keepPreviousData, gcTime: 0 },
  );
}

/** How many lists there are, and how many wait for this signer. */
export function useListCounts() {
  const options = { enabled: useIsOnline(), refetchInterval: BACKGROUND_POLL_MS };
  return useRead("wallet_lists", { limit: 0 }, options).data;
}

/** A list, with one page of its lines. */
export function useList(list: string, lines: Pick<ListQuery, "search" | "only" | "offset"> = {}) {
  return useRead(
    "wallet_list",
    { list, search: "", offset: 0, limit: PAGE_SIZE, ...lines },
    {
      refetchInterval: POLL_MS,
      placeholderData: (last) => (last?.list === list ? last : undefined),
      gcTime: 0,
    },
  );
}

/** Whether a list that this signer prepares has to wait for approvals. */
export function useNeedsApprovals(): boolean {
  const { isOwner } = useSigner();
  return useSession().owners !== null || !isOwner;
}

/** A call that changes a list. It counts as under way until every view shows what it did. */
export function useListChange<M extends Method>(method: M, onDone: (result: Result<M>) => void) {
  const client = useQueryClient();
  return useAction(method, {
    async onSuccess(result) {
      await reread(
        client,
        "wallet_lists",
        "wallet_list",
        "wallet_scheduled",
        "wallet_standing_orders",
        "wallet_forecast",
      );
      onDone(result);
    },
  });
}
