import { useQuery } from "@tanstack/react-query";
import { call, type Result } from "../service/call";
import type { Address } from "../service/generated";

/** The addresses that the next call will ask about, and its answer. */
let batch: { addresses: Address[]; names: Promise<Result<"page_names">> } | null = null;

/** All the accounts that appear at once share one call. */
async function nameOf(address: Address): Promise<string | null> {
  if (!batch) {
    const addresses: Address[] = [];
    const names = Promise.resolve().then(() => {
      batch = null;
      return call("page_names", { addresses });
    });
    batch = { addresses, names };
  }
  batch.addresses.push(address);
  return (await batch.names)[address] ?? null;
}

/** An account can have several names here. The service picks one, so that all views agree. */
export function useNameOf(address: Address): string | undefined {
  const { data } = useQuery({ queryKey: ["page_names", address], queryFn: () => nameOf(address) });
  return data ?? undefined;
}
