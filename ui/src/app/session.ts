import { createContext, use } from "react";
import type { Address, LocalWallet, Owners, State } from "../service/generated";

/** An unlocked wallet on a network. */
export interface Session {
  /** Here `view_only` means that nothing can be signed, whatever kind of wallet it is. */
  wallet: LocalWallet;
  /** The owner's or the delegate's wallet that signs in its place. */
  acting: LocalWallet | null;
  /** Null unless the account is joint. */
  owners: Owners | null;
  idleLockSeconds: number | null;
  wallets: LocalWallet[];
  node: NonNullable<State["node"]>;
  serviceAnswers: boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("no wallet is unlocked");
  return session;
}

export function useIsOnline(): boolean {
  const { node, serviceAnswers } = useSession();
  return serviceAnswers && node.reachable;
}

/** The account whose key signs, and whether that is an owner's: only owners approve and cancel. */
export function useSigner(): { signer: Address; isOwner: boolean } {
  const { wallet, acting, owners } = useSession();
  const signer = (acting ?? wallet).address;
  const isOwner = !wallet.view_only && (owners?.accounts ?? [wallet.address]).includes(signer);
  return { signer, isOwner };
}
