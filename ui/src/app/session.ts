import { createContext, use } from "react";
import type { LocalWallet, State } from "../service/generated";

/** An unlocked wallet on a network. */
export interface Session {
  wallet: LocalWallet;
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
