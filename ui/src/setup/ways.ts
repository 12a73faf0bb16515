import type { LocalWallet } from "../service/generated";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";
import type { Stored } from "./StoredNotice";

/** What each way of putting a wallet on this computer is given. */
export interface WayProps {
  wallets: LocalWallet[];
  onStored: (stored: Stored) => void;
  onBack: () => void;
}

/** Stores a wallet from its phrase. The service unlocks it, unless it is joint. */
export function useStoreWallet(onStored: WayProps["onStored"]) {
  return useAction("page_store_wallet", {
    async onSuccess(state, { name }) {
      await adoptState(state);
      if (!state.wallet) onStored({ name });
    },
  });
}
