import { Download, Inbox, ListFilter, SearchX } from "lucide-react";
import { useState } from "react";
import { useDebounced } from "../browser/useDebounced";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { Notice } from "../components/Notice";
import { Busy } from "../components/Spinner";
import { UserText } from "../components/UserText";
import { formatMoment } from "../format/time";
import "./Activity.css";
import { describeFilter, type Filter } from "./filter";
import { FilterDialog } from "./FilterDialog";
import { PaymentList } from "./PaymentList";
import { StatementDialog } from "./StatementDialog";
import { useHistory } from "./useHistory";
import { useTimeZone } from "./useTimeZone";

export function Activity({ asset }: { asset: string }) {
  const [typed, setTyped] = useState("");
  const [exporting, setExporting] = useState(false);
  const [filtering, setFiltering] = useState(false);
  const [filter, setFilter] = useState<Filter>({});
  const search = useDebounced(typed.trim());
  const { query, isSearching } = useHistory(asset, search, filter);
  const missingUntil = query.data?.[0]?.missing_until;
  const filtered = describeFilter(filter);
  // A period runs in the company's time zone, so its payments must be listed under those days.
  const companyZone = useTimeZone();
  const timeZone = (filter.from ?? filter.to) && companyZone;

  function apply(chosen: Filter) {
    setFilter(chosen);
    setFiltering(false);
  }

  return (
    <Card
      title="Activity"
      actions={
        <>
          <Button variant="quiet" icon={ListFilter} onClick={() => setFiltering(true)}>
            Filter
          </Button>
          <Button variant="quiet" icon={Download} onClick={() => setExporting(true)}>
            Statement
          </Button>
        </>
      }
    >
      <SearchField label="Search payments" value={typed} onChange={setTyped} />
      {filtered && (
        <div className="row spread">
          <p className="activity-filter muted">
            <UserText>{timeZone ? `${filtered} (${timeZone})` : filtered}</UserText>
          </p>
          <Button variant="quiet" onClick={() => setFilter({})}>
            Clear filter
          </Button>
        </div>
      )}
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
          if (payments.length > 0) return <PaymentList payments={payments} timeZone={timeZone} />;
          if (isSearching) return null;
          return search || filtered ? (
            <Empty
              icon={SearchX}
              title={`No payment matches your ${search ? "search" : "filter"}`}
            />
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
      {filtering && (
        <FilterDialog {...{ asset, filter }} onApply={apply} onClose={() => setFiltering(false)} />
      )}
      {exporting && <StatementDialog asset={asset} onClose={() => setExporting(false)} />}
    </Card>
  );
}
