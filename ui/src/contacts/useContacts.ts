import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { call } from "../service/call";

const PAGE_SIZE = 50;

/** The contacts that match a search, by name. It reads a page at a time, however many there are. */
export function useContacts(search: string) {
  return useInfiniteQuery({
    queryKey: ["wallet_contacts", "pages", search],
    // One more than is shown tells whether another page follows.
    queryFn: ({ pageParam: after, signal }) =>
      call("wallet_contacts", { search, after, limit: PAGE_SIZE + 1 }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => (page.length > PAGE_SIZE ? page[PAGE_SIZE - 1]?.name : undefined),
    select: ({ pages }) => pages.flatMap((page) => page.slice(0, PAGE_SIZE)),
    placeholderData: keepPreviousData,
    // Kept pages would all be read again on the next visit.
    gcTime: 0,
  });
}
