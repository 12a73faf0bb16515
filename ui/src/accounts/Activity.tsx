import { Download, Inbox, SearchX } from "lucide-react";
import { useState } from "react";
import { useDebounced } from "../browser/useDebounced";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { Busy } from "../components/Spinner";
import { PaymentList } from "./PaymentList";
import { StatementDialog } from "./StatementDialog";
import { useHistory } from "./useHistory";

export function Activity({ asset }: { asset: string }) {
  const [typed, setTyped] = useState("");
  const [exporting, setExporting] = useState(false);
  const search = useDebounced(typed.trim());
  const { query, isSearching } = useHistory(asset, search);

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
      <Loaded query={query} what="your activity">
        {(pages) => {
          const payments = pages.flat();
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
