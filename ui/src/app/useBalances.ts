import { isZero } from "../format/amount";
import type { Balance } from "../service/generated";
import { useRead } from "../service/queries";
import { useSession } from "./session";

// Payments announce themselves. Polling catches the rest, such as a freeze or a new asset.
const POLL_MS = 5_000;

export function useBalances() {
  return useRead(
    "wallet_balances",
    {},
    {
      staleTime: POLL_MS,
      refetchInterval: ({ state }) => state.data !== undefined && POLL_MS,
    },
  );
}

/** The assets that this wallet issues, or audits. */
export function useAssetsAs(role: "issuer" | "auditor"): Balance[] {
  const { wallet } = useSession();
  return useBalances().data?.filter((balance) => balance[role] === wallet.address) ?? [];
}

/** The named asset. Failing that, the first that holds money, or just the first. */
export function chooseAsset(balances: Balance[], name?: string): Balance | undefined {
  return (
    balances.find(({ asset }) => asset === name) ??
    balances.find(({ total }) => !isZero(total)) ??
    balances[0]
  );
}
