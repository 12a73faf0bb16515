import { useState } from "react";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { TextField } from "../components/Field";
import { FileDrop } from "../components/FileDrop";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";
import { rereadState } from "../service/state";
import { CredentialsForm } from "./CredentialsForm";
import { SetupPage } from "./SetupPage";
import type { WayProps } from "./ways";

export function RestoreBackup({ wallets, onStored, onBack }: WayProps) {
  const [upload, setUpload] = useState<Upload | null>(null);
  const [backup_passphrase, setPassphrase] = useState("");
  const restore = useAction("page_import_wallet", {
    async onSuccess(leftOut, { name }) {
      await rereadState();
      onStored({ name, leftOut });
    },
  });
  const back = <Button onClick={onBack}>Back</Button>;

  return (
    <SetupPage
      title="Restore from a backup"
      description="A backup brings back a wallet with its payments and contacts."
    >
      <FileDrop
        label="Backup file"
        hint="A backup, or a view-only copy"
        upload={upload}
        onUpload={setUpload}
      />
      {upload ? (
        <CredentialsForm
          wallets={wallets}
          before={
            <TextField
              label="Backup's passphrase"
              type="password"
              value={backup_passphrase}
              onChange={setPassphrase}
            />
          }
          onSubmit={(credentials) =>
            restore.mutate({ ...credentials, content: upload.content, backup_passphrase })
          }
        >
          <ErrorNotice error={restore.error} />
          <div className="row">
            <Button submit variant="primary" busy={restore.isPending}>
              Restore wallet
            </Button>
            {back}
          </div>
        </CredentialsForm>
      ) : (
        back
      )}
    </SetupPage>
  );
}
