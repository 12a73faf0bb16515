import { LockOpen } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { SelectField, TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import type { LocalWallet } from "../service/generated";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";

export function UnlockForm({ wallets }: { wallets: LocalWallet[] }) {
  const [name, setName] = useState(wallets[0]?.name ?? "");
  const [passphrase, setPassphrase] = useState("");
  const unlock = useAction("page_unlock", { onSuccess: adoptState });

  function choose(chosen: string) {
    setName(chosen);
    setPassphrase("");
    unlock.reset();
  }

  return (
    <Form onSubmit={() => unlock.mutate({ name, passphrase })}>
      <SelectField
        label="Wallet"
        options={wallets.map((wallet) => wallet.name)}
        value={name}
        onChange={choose}
      />
      {wallets.find((wallet) => wallet.name === name)?.has_passphrase && (
        <TextField
          label="Passphrase"
          type="password"
          autoComplete="current-password"
          value={passphrase}
          onChange={setPassphrase}
        />
      )}
      <ErrorNotice error={unlock.error} />
      <Button submit variant="primary" icon={LockOpen} busy={unlock.isPending}>
        Unlock
      </Button>
    </Form>
  );
}
