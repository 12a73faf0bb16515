import { useState } from "react";
import { useBalances } from "../app/useBalances";
import type { Upload } from "../browser/files";
import { href } from "../browser/route";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { SelectField } from "../components/Field";
import { Figure, Figures } from "../components/Figures";
import { FileDrop } from "../components/FileDrop";
import { Loaded } from "../components/Loaded";
import { ErrorNotice } from "../components/Notice";
import { Remarks } from "../files/Remarks";
import { countOf, formatNumber } from "../format/numbers";
import type { InvoiceReport } from "../service/generated";
import { useAction, useReadUpload } from "../service/queries";
import { RequestTable } from "./RequestTable";

export function ImportInvoices() {
  const [upload, setUpload] = useState<Upload | null>(null);
  const [asset, setAsset] = useState<string>();
  const [replace, setReplace] = useState(false);
  const assets = useBalances().data?.map((balance) => balance.asset) ?? [];
  return (
    <>
      <Card
        title="Import invoices"
        description="Each invoice becomes a request. Importing a list again adds only what is new."
      >
        <FileDrop
          label="List of invoices"
          hint="CSV or Excel, with the columns reference and amount. It may also have due date, customer, memo and asset."
          upload={upload}
          onUpload={setUpload}
        />
        <div className="narrow stack">
          <SelectField
            label="Asset for lines that name none"
            none="None: every line names its own"
            options={assets}
            value={asset ?? ""}
            onChange={(chosen) => setAsset(chosen || undefined)}
          />
          <Choice
            label="If a line differs from the request with its reference"
            options={{ stop: "Report a problem", replace: "Replace the request" }}
            value={replace ? "replace" : "stop"}
            onChange={(choice) => setReplace(choice === "replace")}
          />
        </div>
      </Card>
      {upload && (
        <Preview key={[upload.id, asset, replace].join()} {...{ upload, asset, replace }} />
      )}
    </>
  );
}

function Preview({ upload, ...options }: { upload: Upload; asset?: string; replace: boolean }) {
  const preview = useReadUpload("wallet_import_invoices", upload, { ...options, dry_run: true });
  const keep = useAction("wallet_import_invoices");
  if (keep.data?.imported) {
    return (
      <Card step title="The invoices are imported">
        <Counts report={keep.data} />
        <div className="row">
          <ButtonLink variant="primary" href={href("requests")}>
            See your requests
          </ButtonLink>
        </div>
      </Card>
    );
  }
  return (
    <Loaded query={preview} what="the list">
      {(checked) => {
        const report = keep.data ?? checked;
        const { problems, warnings, requests, added, replaced } = report;
        const count = added + replaced;
        return (
          <Card title="Preview" description="Nothing is kept until you import it.">
            <Remarks tone="bad" title="Mend these, and choose the file again" remarks={problems} />
            <Remarks tone="warning" title="Check these" remarks={warnings} />
            <Counts report={report} />
            <ErrorNotice error={keep.error} />
            {problems.length === 0 && count > 0 && (
              <div className="row">
                <Button
                  variant="primary"
                  busy={keep.isPending}
                  onClick={() => keep.mutate({ ...options, content: upload.content })}
                >
                  Import {countOf(count, "invoice")}
                </Button>
              </div>
            )}
            {requests.length < count && (
              <p className="hint">The table shows the first {formatNumber(requests.length)}.</p>
            )}
            {count > 0 && <RequestTable preview requests={requests} />}
          </Card>
        );
      }}
    </Loaded>
  );
}

function Counts({ report }: { report: InvoiceReport }) {
  return (
    <Figures>
      <Figure label="New">{formatNumber(report.added)}</Figure>
      <Figure label="Replaced">{formatNumber(report.replaced)}</Figure>
      <Figure label="Unchanged">{formatNumber(report.unchanged)}</Figure>
    </Figures>
  );
}
