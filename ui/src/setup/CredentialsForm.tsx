import { useState, type ReactNode } from "react";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import type { LocalWallet } from "../service/generated";

export interface Credentials {
  name: string;
  passphrase: string;
}

interface Props {
  wallets: LocalWallet[];
  /** Fields that come first. */
  before?: ReactNode;
  onSubmit: (credentials: Credentials) => void;
  children: ReactNode;
}

/** Asks for the name and the passphrase that a wallet is to be stored under. */
export function CredentialsForm({ wallets, before, onSubmit, children }: Props) {
  const [name, setName] = useState("");
  const [passphrase, setPassphrase] = useState("");
  const [repeated, setRepeated] = useState("");
  const [attempted, setAttempted] = useState(false);

  const nameProblem = problemWithName(name, wallets);
  const repeatProblem = repeated !== passphrase ? "The two passphrases differ." : undefined;

  function submit() {
    setAttempted(true);
    if (!nameProblem && !repeatProblem) onSubmit({ name, passphrase });
  }

  return (
    <Form onSubmit={submit}>
      {before}
      <TextField
        label="Wallet name"
        hint="Only this computer sees it."
        problem={attempted ? nameProblem : undefined}
        value={name}
        onChange={setName}
      />
      <TextField
        label="Passphrase"
        optional
        type="password"
        autoComplete="new-password"
        hint="Without one, anyone who can use this computer can spend your money."
        value={passphrase}
        onChange={setPassphrase}
      />
      <TextField
        label="Repeat the passphrase"
        type="password"
        autoComplete="new-password"
        required={passphrase !== ""}
        problem={attempted ? repeatProblem : undefined}
        value={repeated}
        onChange={setRepeated}
      />
      {children}
    </Form>
  );
}

/** The service checks again, but by then the user would have written a phrase down. */
function problemWithName(name: string, wallets: LocalWallet[]): string | undefined {
  if (!/^[a-z\d][\w.-]{0,39}$/i.test(name)) {
    return "Use up to 40 letters, digits, dots, hyphens and underscores, and start with a letter or digit.";
  }
  if (wallets.some((wallet) => wallet.name === name)) return "Another wallet has this name.";
  return undefined;
}
