import { useState } from "react";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { Dialog } from "../components/Dialog";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";

export function AddWebhookDialog({ onClose }: { onClose: () => void }) {
  const { wallet } = useSession();
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [passphrase, setPassphrase] = useState("");
  const add = useAction("page_add_webhook");
  const save = () => add.mutate({ wallet: wallet.address, passphrase, name: name.trim(), url });

  if (add.data) {
    return (
      <Dialog key="secret" title="Store this secret now" onClose={onClose}>
        <p>The receiver checks each message with it. It cannot be shown again.</p>
        <code>{add.data.secret}</code>
        <CopyButton text={add.data.secret}>Copy the secret</CopyButton>
        <Button variant="primary" onClick={onClose}>
          I have stored it
        </Button>
      </Dialog>
    );
  }
  return (
    <Dialog title="Add a webhook" onClose={onClose}>
      <Form onSubmit={save}>
        <TextField label="Name" hint="Such as erp." value={name} onChange={setName} />
        <TextField
          label="URL"
          hint="It starts with https://. Whoever runs it learns every payment's amount and parties."
          value={url}
          onChange={setUrl}
        />
        {wallet.has_passphrase && (
          <TextField
            label="Wallet's passphrase"
            type="password"
            autoComplete="current-password"
            value={passphrase}
            onChange={setPassphrase}
          />
        )}
        <ErrorNotice error={add.error} />
        <Button submit variant="primary" busy={add.isPending}>
          Save webhook
        </Button>
      </Form>
    </Dialog>
  );
}
