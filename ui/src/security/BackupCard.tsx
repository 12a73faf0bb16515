import { useState } from "react";
import { useSession } from "../app/session";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice, Notice } from "../components/Notice";
import { useAction } from "../service/queries";

const KINDS = { full: "Full backup", view: "View-only copy" };
const CONTENTS = {
  full: "It holds this wallet's keys and payments, and your contacts. Whoever has the file and its passphrase can do all that this wallet can.",
  view: "It reads this account's balances and payments, and cannot pay. It holds no contacts.",
};
const BLANK = { own: "", chosen: "", repeated: "" };

export function BackupCard() {
  const { wallet } = useSession();
  const [kind, setKind] = useState<keyof typeof KINDS>("full");
  const [passphrases, setPassphrases] = useState(BLANK);
  const [attempted, setAttempted] = useState(false);
  const [savedAs, setSavedAs] = useState("");
  const backup = useAction("page_export_wallet", { onSuccess: saveDownload });
  const { own, chosen, repeated } = passphrases;

  const bind = (field: keyof typeof BLANK) => ({
    type: "password",
    value: passphrases[field],
    onChange: (value: string) => setPassphrases({ ...passphrases, [field]: value }),
  });

  function finish({ file_name }: { file_name: string }) {
    // Neither the form nor the call's record may keep the passphrases, or the file.
    backup.reset();
    setPassphrases(BLANK);
    setAttempted(false);
    setSavedAs(file_name);
  }

  function submit() {
    setAttempted(true);
    setSavedAs("");
    if (repeated !== chosen) return;
    backup.mutate(
      { name: wallet.name, passphrase: own, backup_passphrase: chosen, view_only: kind === "view" },
      { onSuccess: finish },
    );
  }

  return (
    <Card title="Back up this wallet" description="A backup is one encrypted file.">
      <Form onSubmit={submit}>
        <Choice label="Kind of file" options={KINDS} value={kind} onChange={setKind} />
        <p className="hint">{CONTENTS[kind]}</p>
        {wallet.has_passphrase && (
          <TextField label="Wallet's passphrase" autoComplete="current-password" {...bind("own")} />
        )}
        <TextField
          label="Backup's passphrase"
          autoComplete="new-password"
          hint="Nobody can open the file without it."
          {...bind("chosen")}
        />
        <TextField
          label="Repeat the backup's passphrase"
          autoComplete="new-password"
          problem={attempted && repeated !== chosen ? "The two passphrases differ." : undefined}
          {...bind("repeated")}
        />
        <ErrorNotice error={backup.error} />
        <div role="status">
          {savedAs && (
            <Notice tone="good">The file is saved as {savedAs}. Keep it off this computer.</Notice>
          )}
        </div>
        <Button submit variant="primary" busy={backup.isPending}>
          Download backup
        </Button>
      </Form>
    </Card>
  );
}
