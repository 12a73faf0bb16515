import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { call } from "../service/call";
import type { Filter } from "./filter";

const PAGE_SIZE = 50;

/** An asset's payments, newest first. It reads a page at a time, however long the history is. */
export function useHistory(asset: string, search: string, filter: Filter) {
  const query = useInfiniteQuery({
    queryKey: ["wallet_history", asset, search, filter],
    queryFn: ({ pageParam: before, signal }) =>
      call(
        "wallet_history",
        { asset, search: search || undefined, ...filter, before, limit: PAGE_SIZE },
        signal,
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages,
    placeholderData: keepPreviousData,
    // Kept pages would all be read again on the next visit.
    gcTime: 0,
  });

  // The service searches one stretch of the history at a time, and a stretch may hold no match.
  const { data: pages, hasNextPage, isFetching, isError, fetchNextPage } = query;
  const isSearching = hasNextPage && !isError && pages?.at(-1)?.payments.length === 0;
  useEffect(() => {
    if (isSearching && !isFetching) void fetchNextPage();
  }, [isSearching, isFetching, pages, fetchNextPage]);

  return { query, isSearching };
}
