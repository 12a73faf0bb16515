import { LockOpen } from "lucide-react";
import { useState } from "react";
import { Button } from "../components/Button";
import { SelectField, TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import type { LocalWallet } from "../service/generated";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";

interface Props {
  wallets: LocalWallet[];
  /** The name of the wallet to start with, if not the first. */
  suggested: string | null;
}

export function UnlockForm({ wallets, suggested }: Props) {
  const find = (name: string) => wallets.find((wallet) => wallet.name === name);
  const signers = wallets.filter((it) => !it.joint && !it.view_only).map(({ name }) => name);
  // Where a computer has several wallets that can sign, only the user knows which is theirs.
  const onlySigner = signers.length === 1 ? (signers[0] ?? "") : "";
  const withUsualActing = (name: string) => ({
    own: { name, passphrase: "" },
    acting: { name: find(name)?.joint ? onlySigner : "", passphrase: "" },
  });
  const [{ own, acting }, setChoice] = useState(() =>
    withUsualActing(suggested ?? wallets[0]?.name ?? ""),
  );
  const unlock = useAction("page_unlock", { onSuccess: adoptState });
  const wallet = find(own.name);

  function choose(choice: ReturnType<typeof withUsualActing>) {
    setChoice(choice);
    unlock.reset();
  }

  return (
    <Form onSubmit={() => unlock.mutate({ ...own, acting: acting.name ? acting : undefined })}>
      <SelectField
        label="Wallet"
        options={wallets.map(({ name }) => name)}
        value={own.name}
        onChange={(name) => choose(withUsualActing(name))}
      />
      {wallet?.has_passphrase && (
        <TextField
          label="Passphrase"
          type="password"
          autoComplete="current-password"
          value={own.passphrase}
          onChange={(passphrase) => setChoice({ own: { ...own, passphrase }, acting })}
        />
      )}
      {wallet && (wallet.joint || wallet.view_only) && (
        <SelectField
          label="Act as"
          hint={`Your own wallet, if you are ${wallet.joint ? "an owner" : "a delegate"} of this account.`}
          none="Nobody: only read"
          options={signers.filter((name) => find(name)?.address !== wallet.address)}
          value={acting.name}
          onChange={(name) => choose({ own, acting: { name, passphrase: "" } })}
        />
      )}
      {find(acting.name)?.has_passphrase && (
        <TextField
          label={`Passphrase of ${acting.name}`}
          type="password"
          value={acting.passphrase}
          onChange={(passphrase) => setChoice({ own, acting: { ...acting, passphrase } })}
        />
      )}
      <ErrorNotice error={unlock.error} />
      <Button submit variant="primary" icon={LockOpen} busy={unlock.isPending}>
        Unlock
      </Button>
    </Form>
  );
}
