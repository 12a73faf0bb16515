import { useQueryClient } from "@tanstack/react-query";
import { reread, useAction } from "../service/queries";

/** Adds or removes a contact, and renames it wherever it is shown. */
export function useContactChange<M extends "page_add_contact" | "page_remove_contact">(
  method: M,
  onDone: () => void,
) {
  const client = useQueryClient();
  return useAction(method, {
    onSuccess() {
      onDone();
      void reread(client, "wallet_contacts", "page_names", "wallet_history", "wallet_payment");
    },
  });
}
