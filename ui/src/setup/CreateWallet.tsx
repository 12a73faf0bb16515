import { useState } from "react";
import { Button } from "../components/Button";
import { ErrorNotice } from "../components/Notice";
import type { LocalWallet } from "../service/generated";
import { useAction } from "../service/queries";
import { ConfirmPhrase } from "./ConfirmPhrase";
import { CredentialsForm, type Credentials } from "./CredentialsForm";
import { SetupPage } from "./SetupPage";
import { ShowPhrase } from "./ShowPhrase";

export function CreateWallet({ wallets, onBack }: { wallets: LocalWallet[]; onBack: () => void }) {
  const [draft, setDraft] = useState<{ credentials: Credentials; words: string[] } | null>(null);
  const [writtenDown, setWrittenDown] = useState(false);
  const newPhrase = useAction("page_new_phrase");

  if (draft && writtenDown) {
    return <ConfirmPhrase {...draft} onBack={() => setWrittenDown(false)} />;
  }
  if (draft) {
    return <ShowPhrase words={draft.words} onDone={() => setWrittenDown(true)} onCancel={onBack} />;
  }

  function start(credentials: Credentials) {
    newPhrase.mutate({}, { onSuccess: ({ words }) => setDraft({ credentials, words }) });
  }

  return (
    <SetupPage title="Create a wallet" description="Name it, and choose what unlocks it.">
      <CredentialsForm wallets={wallets} onSubmit={start}>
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
