import { useState } from "react";
import { Button } from "../components/Button";
import type { LocalWallet } from "../service/generated";
import { CreateWallet } from "./CreateWallet";
import { RestoreWallet } from "./RestoreWallet";
import { SetupPage } from "./SetupPage";
import { UnlockForm } from "./UnlockForm";

/** The ways to an unlocked wallet. */
export function Entrance({ wallets }: { wallets: LocalWallet[] }) {
  const [way, setWay] = useState<"create" | "restore" | null>(null);
  const props = { wallets, onBack: () => setWay(null) };
  if (way === "create") return <CreateWallet {...props} />;
  if (way === "restore") return <RestoreWallet {...props} />;

  const isFirstRun = wallets.length === 0;
  return (
    <SetupPage
      title={isFirstRun ? "Welcome to Tacit" : "Unlock your wallet"}
      description={isFirstRun && "Your wallet lives on this computer, and its keys never leave it."}
    >
      {!isFirstRun && <UnlockForm wallets={wallets} />}
      <div className="stack tight">
        <Button variant={isFirstRun ? "primary" : "quiet"} onClick={() => setWay("create")}>
          Create a wallet
        </Button>
        <Button variant={isFirstRun ? "secondary" : "quiet"} onClick={() => setWay("restore")}>
          Restore from a recovery phrase
        </Button>
      </div>
    </SetupPage>
  );
}
