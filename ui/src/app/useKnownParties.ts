import type { Address } from "../service/methods";
import { useRead } from "../service/queries";
import { useSession } from "./session";

const FRESH_MS = 30_000;

/** Everyone who has a name on this computer: contacts first, then its wallets. */
export function useKnownParties(): { name: string; address: Address }[] {
  const { wallets } = useSession();
  const contacts = useRead("wallet_contacts", {}, { staleTime: FRESH_MS }).data ?? [];
  return [...contacts, ...wallets];
}
