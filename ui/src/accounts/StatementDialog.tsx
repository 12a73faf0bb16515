import { useState } from "react";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useAction } from "../service/queries";
import { PeriodFields } from "./PeriodFields";

const FORMATS = { csv: "Spreadsheet (CSV)", "camt.053": "ISO 20022 (camt.053)" };

export function StatementDialog({ asset, onClose }: { asset: string; onClose: () => void }) {
  const [format, setFormat] = useState<keyof typeof FORMATS>("csv");
  const [period, setPeriod] = useState({ from: "", to: "" });
  const statement = useAction("wallet_statement", { onSuccess: saveDownload });

  function submit() {
    const days = { from: period.from || undefined, to: period.to || undefined };
    statement.mutate({ asset, format, ...days }, { onSuccess: onClose });
  }

  return (
    <Dialog title={`Export your ${asset} statement`} onClose={onClose}>
      <Form onSubmit={submit}>
        <PeriodFields period={period} onChange={setPeriod} />
        <Choice label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <ErrorNotice error={statement.error} />
        <Button submit variant="primary" busy={statement.isPending}>
          Download
        </Button>
      </Form>
    </Dialog>
  );
}
