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
  const add = useAction("page_add_webhook");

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
      <Form onSubmit={() => add.mutate({ wallet: wallet.address, name: name.trim(), url })}>
        <TextField label="Name" hint="Such as erp." value={name} onChange={setName} />
        <TextField
          label="URL"
          hint="It starts with https://. Whoever runs it learns every payment's amount and parties."
          value={url}
          onChange={setUrl}
        />
        <ErrorNotice error={add.error} />
        <Button submit variant="primary" busy={add.isPending}>
          Save webhook
        </Button>
      </Form>
    </Dialog>
  );
}
