import { useState } from "react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { Dialog } from "../components/Dialog";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";

const FORMATS = { csv: "Spreadsheet (CSV)", "camt.053": "ISO 20022 (camt.053)" };

export function StatementDialog({ asset, onClose }: { asset: string; onClose: () => void }) {
  const [format, setFormat] = useState<keyof typeof FORMATS>("csv");
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const statement = useAction("wallet_statement", { onSuccess: saveDownload });

  function submit() {
    const period = { from: from || undefined, to: to || undefined };
    statement.mutate({ asset, format, ...period }, { onSuccess: onClose });
  }

  return (
    <Dialog title={`Export your ${asset} statement`} onClose={onClose}>
      <Form onSubmit={submit}>
        <div className="columns small">
          <TextField label="First day" optional type="date" value={from} onChange={setFrom} />
          <TextField label="Last day" optional type="date" min={from} value={to} onChange={setTo} />
        </div>
        <p className="hint">Days run in UTC. Leave both empty for everything.</p>
        <Choice label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <ErrorNotice error={statement.error} />
        <Button submit variant="primary" busy={statement.isPending}>
          Download
        </Button>
      </Form>
    </Dialog>
  );
}
