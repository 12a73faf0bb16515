import { Download, Inbox, SearchX } from "lucide-react";
import { useState } from "react";
import { useDebounced } from "../browser/useDebounced";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { formatMoment } from "../format/time";
import { PaymentList } from "./PaymentList";
import { StatementDialog } from "./StatementDialog";
import { useHistory } from "./useHistory";

export function Activity({ asset }: { asset: string }) {
  const [typed, setTyped] = useState("");
  const [exporting, setExporting] = useState(false);
  const search = useDebounced(typed.trim());
  const { query, isSearching } = useHistory(asset, search);
  const missingUntil = query.data?.[0]?.missing_until;

  return (
    <Card
      title="Activity"
      actions={
        <Button variant="quiet" icon={Download} onClick={() => setExporting(true)}>
          Statement
        </Button>
      }
    >
      <SearchField label="Search payments" value={typed} onChange={setTyped} />
      {missingUntil && (
        <Notice
          tone="info"
          title={`Payments up to ${formatMoment(missingUntil)} may be missing here`}
        >
          Your node no longer keeps them, but your balance counts them. An archive node has them
          all.
        </Notice>
      )}
      <Loaded query={query} what="your activity">
        {(pages) => {
          const payments = pages.flatMap((page) => page.payments);
          if (payments.length > 0) return <PaymentList payments={payments} />;
          if (isSearching) return null;
          return search ? (
            <Empty icon={SearchX} title="No payment matches your search" />
          ) : (
            <Empty icon={Inbox} title={`No ${asset} payments yet`}>
              What you send and receive appears here as it happens.
            </Empty>
          );
        }}
      </Loaded>
      {isSearching ? (
        <Busy>Searching earlier payments…</Busy>
      ) : (
        query.hasNextPage && (
          <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            Show earlier payments
          </Button>
        )
      )}
      {exporting && <StatementDialog asset={asset} onClose={() => setExporting(false)} />}
    </Card>
  );
}
