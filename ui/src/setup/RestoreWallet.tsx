import { useState } from "react";
import { Button } from "../components/Button";
import { TextAreaField } from "../components/Field";
import { ErrorNotice } from "../components/Notice";
import type { NamedOwners } from "../service/generated";
import { CredentialsForm } from "./CredentialsForm";
import { OwnerFields, withoutBlanks } from "./OwnerFields";
import { SetupPage } from "./SetupPage";
import { useStoreWallet, type WayProps } from "./ways";

export function RestoreWallet({ wallets, onStored, onBack }: WayProps) {
  // It goes to the service as it was typed, since the words' numbers may give their order.
  const [phrase, setPhrase] = useState("");
  const [owners, setOwners] = useState<NamedOwners>();
  const store = useStoreWallet(onStored);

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
        onSubmit={(credentials) =>
          store.mutate({ ...credentials, phrase, owners: withoutBlanks(owners) })
        }
      >
        <OwnerFields {...{ wallets, owners }} onChange={setOwners} />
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
