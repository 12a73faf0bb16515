import { useQueryClient } from "@tanstack/react-query";
import { reread, useAction } from "../service/queries";

type Change = "page_add_contact" | "page_remove_contact" | "page_import_contacts";

/** Adds or removes contacts, and renames them wherever they are shown. */
export function useContactChange<M extends Change>(method: M, onDone?: () => void) {
  const client = useQueryClient();
  return useAction(method, {
    onSuccess() {
      onDone?.();
      void reread(client, "wallet_contacts", "page_names", "wallet_history", "wallet_payment");
    },
  });
}
