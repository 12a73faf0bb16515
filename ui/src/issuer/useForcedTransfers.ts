import { useQueryClient } from "@tanstack/react-query";
import { reread, useAction, useRead } from "../service/queries";

// No event tells the issuer or the auditor what the other has done.
const POLL_MS = 5_000;

export function useForcedTransfers(asset: string) {
  return useRead(
    "page_forced_transfers",
    { asset },
    { refetchInterval: ({ state }) => state.data !== undefined && POLL_MS },
  );
}

/** Orders, cancels or carries out a forced transfer, and is done once the list shows it. */
export function useForcedChange<
  M extends "page_order_forced" | "page_cancel_forced" | "page_execute_forced",
>(method: M, onDone: () => void) {
  const client = useQueryClient();
  return useAction(method, {
    async onSuccess() {
      // An audit can take long, so the dialog does not wait for it.
      void reread(client, "wallet_audit_balances");
      await reread(client, "page_forced_transfers");
      onDone();
    },
  });
}
