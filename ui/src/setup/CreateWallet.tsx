import { useState } from "react";
import { Button } from "../components/Button";
import { ErrorNotice } from "../components/Notice";
import type { NamedOwners, NewWallet } from "../service/generated";
import { useAction } from "../service/queries";
import { ConfirmPhrase } from "./ConfirmPhrase";
import { CredentialsForm, type Credentials } from "./CredentialsForm";
import { OwnerFields, withoutBlanks } from "./OwnerFields";
import { SetupPage } from "./SetupPage";
import { ShowPhrase } from "./ShowPhrase";
import type { WayProps } from "./ways";

export function CreateWallet({ wallets, onStored, onBack }: WayProps) {
  const [draft, setDraft] = useState<{ wallet: Omit<NewWallet, "phrase">; words: string[] } | null>(
    null,
  );
  const [owners, setOwners] = useState<NamedOwners>();
  const [writtenDown, setWrittenDown] = useState(false);
  const newPhrase = useAction("page_new_phrase");

  if (draft && writtenDown) {
    return <ConfirmPhrase {...draft} onStored={onStored} onBack={() => setWrittenDown(false)} />;
  }
  if (draft) {
    return (
      <ShowPhrase
        words={draft.words}
        isJoint={owners !== undefined}
        onDone={() => setWrittenDown(true)}
        onCancel={onBack}
      />
    );
  }

  function start(credentials: Credentials) {
    const wallet = { ...credentials, owners: withoutBlanks(owners) };
    newPhrase.mutate(
      { owners: wallet.owners },
      { onSuccess: ({ words }) => setDraft({ wallet, words }) },
    );
  }

  return (
    <SetupPage title="Create a wallet" description="Name it, and choose what unlocks it.">
      <CredentialsForm wallets={wallets} onSubmit={start}>
        <OwnerFields {...{ wallets, owners }} onChange={setOwners} />
        <ErrorNotice error={newPhrase.error} />
        <div className="row">
          <Button submit variant="primary" busy={newPhrase.isPending}>
            Continue
          </Button>
          <Button onClick={onBack}>Back</Button>
        </div>
      </CredentialsForm>
    </SetupPage>
  );
}
