import { useSession } from "../app/session";
import type { Payment } from "../service/generated";

/** What to ask the service for. Anyone can copy an ID from the chain, so that one needs its sender. */
export function useLookupId({ id, chain_id, direction, counterparty }: Payment): string {
  const { wallet } = useSession();
  if (id !== chain_id) return id;
  return `${direction === "in" ? counterparty : wallet.address}:${chain_id}`;
}
