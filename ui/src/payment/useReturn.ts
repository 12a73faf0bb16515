import { useSession } from "../app/session";
import type { Payment } from "../service/generated";
import { useRead } from "../service/queries";

/** The ID to look up this payment's return by, or the payment that it returns. */
export function useOppositeId({ direction, counterparty }: Payment, chainId: string | null) {
  const { wallet } = useSession();
  // Both go the other way, so this payment's recipient sent them.
  return chainId && `${direction === "in" ? wallet.address : counterparty}:${chainId}`;
}

/** The payment that sends this one back, which may not be paid yet. */
export function useReturn(payment: Payment): Payment | undefined {
  const id = useOppositeId(payment, payment.returned_by) ?? "";
  return useRead(
    "wallet_payment",
    { id },
    // A list would otherwise read all of its returns again at each event.
    { enabled: ({ state }) => id !== "" && state.data?.status !== "settled" },
  ).data;
}
