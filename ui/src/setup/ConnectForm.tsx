import { useState } from "react";
import { Button } from "../components/Button";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";
import { adoptState } from "../service/state";

export function ConnectForm({ onConnected }: { onConnected?: () => void }) {
  const [node, setNode] = useState("");
  const connect = useAction("page_connect", { onSuccess: adoptState });
  return (
    <Form onSubmit={() => connect.mutate({ node: node.trim() }, { onSuccess: onConnected })}>
      <TextField
        label="Node address"
        inputMode="url"
        hint="It starts with wss:// or ws://. Use only a node that you trust."
        value={node}
        onChange={setNode}
      />
      <ErrorNotice error={connect.error} />
      <Button submit variant="primary" busy={connect.isPending}>
        Connect
      </Button>
    </Form>
  );
}
