import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useId, useState } from "react";
import { call } from "../service/call";
import type { AuditQuery } from "../service/generated";

const WANTED_AT_ONCE = 100;

/** The payments that a filter finds, newest first. It reads no further back than it is asked to. */
export function useAuditedPayments(filter: AuditQuery) {
  const [wanted, setWanted] = useState(WANTED_AT_ONCE);
  const query = useInfiniteQuery({
    // An earlier search must not pass for this one, even with the same filter.
    queryKey: ["wallet_audit_payments", useId(), filter],
    queryFn: ({ pageParam: after, signal }) =>
      call("wallet_audit_payments", { ...filter, newest_first: true, after }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ payments }) => payments),
    staleTime: Infinity,
    gcTime: 0,
  });

  // A page covers some blocks, which may hold no match.
  const { data, dataUpdatedAt, hasNextPage, isFetching, isError, fetchNextPage } = query;
  const found = data?.length ?? 0;
  const isSearching = hasNextPage && !isError && found < wanted;
  useEffect(() => {
    if (isSearching && !isFetching) void fetchNextPage();
  }, [isSearching, isFetching, dataUpdatedAt, fetchNextPage]);

  return {
    query,
    isSearching,
    stop: () => setWanted(0),
    searchFurther: () => setWanted(found + WANTED_AT_ONCE),
  };
}
