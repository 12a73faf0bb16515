import { useState } from "react";
import { Button } from "../components/Button";
import { TextAreaField } from "../components/Field";
import { ErrorNotice } from "../components/Notice";
import type { LocalWallet } from "../service/generated";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";
import { CredentialsForm } from "./CredentialsForm";
import { SetupPage } from "./SetupPage";

export function RestoreWallet({ wallets, onBack }: { wallets: LocalWallet[]; onBack: () => void }) {
  // It goes to the service as it was typed, since the words' numbers may give their order.
  const [phrase, setPhrase] = useState("");
  const store = useAction("page_store_wallet", { onSuccess: adoptState });

  return (
    <SetupPage
      title="Restore a wallet"
      description="Your recovery phrase brings back all of your money."
    >
      <CredentialsForm
        wallets={wallets}
        before={
          <TextAreaField
            label="Recovery phrase"
            hint="All the words, in order or with their numbers."
            value={phrase}
            onChange={setPhrase}
          />
        }
        onSubmit={(credentials) => store.mutate({ ...credentials, phrase })}
      >
        <ErrorNotice error={store.error} />
        <div className="row">
          <Button submit variant="primary" busy={store.isPending}>
            Restore wallet
          </Button>
          <Button onClick={onBack}>Back</Button>
        </div>
      </CredentialsForm>
    </SetupPage>
  );
}
