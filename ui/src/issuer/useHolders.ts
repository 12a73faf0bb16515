import { useInfiniteQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { call } from "../service/call";
import { reread, useAction } from "../service/queries";

/** The approved accounts, or the other holders, a page at a time. */
export function useHolders(asset: string, approved: boolean) {
  const query = useInfiniteQuery({
    queryKey: ["wallet_holders", asset, approved],
    queryFn: ({ pageParam: after, signal }) =>
      call("wallet_holders", { asset, approved, after }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages,
    gcTime: 0,
  });

  // A page of holders may have none that lacks approval.
  const { data: pages, hasNextPage, isFetching, isError, fetchNextPage } = query;
  const isSearching = hasNextPage && !isError && pages?.at(-1)?.accounts.length === 0;
  useEffect(() => {
    if (isSearching && !isFetching) void fetchNextPage();
  }, [isSearching, isFetching, pages, fetchNextPage]);

  return query;
}

/** Changes the rule or some approvals, and is done once the list shows it. */
export function useHolderChange<M extends "wallet_approve_holders" | "wallet_require_approval">(
  method: M,
  onDone: () => void,
) {
  const client = useQueryClient();
  return useAction(method, {
    async onSuccess() {
      await reread(client, "wallet_holders");
      onDone();
    },
  });
}
