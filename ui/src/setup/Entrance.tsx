import { useState } from "react";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import type { State } from "../service/generated";
import { CreateWallet } from "./CreateWallet";
import { RestoreBackup } from "./RestoreBackup";
import { RestoreWallet } from "./RestoreWallet";
import { SetupPage } from "./SetupPage";
import { StoredNotice, type Stored } from "./StoredNotice";
import { UnlockForm } from "./UnlockForm";

/** The ways to an unlocked wallet. */
export function Entrance({ wallets, locked_when_idle }: State) {
  const [way, setWay] = useState<"create" | "phrase" | "backup" | null>(null);
  const [stored, setStored] = useState<Stored | null>(null);
  const props = {
    wallets,
    onBack: () => setWay(null),
    onStored(wallet: Stored) {
      setStored(wallet);
      setWay(null);
    },
  };
  if (way === "create") return <CreateWallet {...props} />;
  if (way === "phrase") return <RestoreWallet {...props} />;
  if (way === "backup") return <RestoreBackup {...props} />;

  const isFirstRun = wallets.length === 0;
  const restoring = isFirstRun ? "secondary" : "quiet";
  return (
    <SetupPage
      title={isFirstRun ? "Welcome to Tacit" : "Unlock your wallet"}
      description={isFirstRun && "Your wallet lives on this computer, and its keys never leave it."}
    >
      {stored ? (
        <StoredNotice {...stored} />
      ) : (
        locked_when_idle !== null && (
          <Notice tone="info">Your wallet was locked because nobody was using it.</Notice>
        )
      )}
      {!isFirstRun && <UnlockForm wallets={wallets} suggested={stored?.name ?? locked_when_idle} />}
      <div className="stack tight">
        <Button variant={isFirstRun ? "primary" : "quiet"} onClick={() => setWay("create")}>
          Create a wallet
        </Button>
        <Button variant={restoring} onClick={() => setWay("phrase")}>
          Restore from a recovery phrase
        </Button>
        <Button variant={restoring} onClick={() => setWay("backup")}>
          Restore from a backup
        </Button>
      </div>
    </SetupPage>
  );
}
