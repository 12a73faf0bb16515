import { useState } from "react";
import { useDebounced } from "../browser/useDebounced";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Pager } from "../components/Pager";
import { Table, type Column } from "../components/Table";
import { formatMoney } from "../format/amount";
import { formatNumber } from "../format/numbers";
import { asSentence } from "../format/text";
import { AMOUNT, DAY, PAYEE, PURPOSE, STATUS } from "../scheduled/columns";
import type {
  LineFilter,
  ListDetails,
  ReviewedPayment,
  ScheduledPayment,
} from "../service/generated";
import { useList } from "./useLists";

type Filter = LineFilter | "all";

const FILTERS: [Filter, string][] = [
  ["all", "All"],
  ["new", "New payee"],
  ["changed", "Changed"],
  ["doubtful", "Doubtful"],
];

function hasNewPayee({ last_paid }: ReviewedPayment): boolean {
  return last_paid === null;
}

/** Both amounts are written with their asset's decimals, so equal ones are the same text. */
function hasNewAmount({ last_paid, amount }: ReviewedPayment): boolean {
  return last_paid !== null && last_paid !== amount;
}

function isDoubtful({ doubts }: ReviewedPayment): boolean {
  return doubts.length > 0;
}

const COLUMNS: Column<ReviewedPayment>[] = [
  {
    ...PAYEE,
    cell: (line, index) => (
      <>
        {PAYEE.cell(line, index)}
        {hasNewPayee(line) && <Badge tone="outlined">New payee</Badge>}
      </>
    ),
  },
  {
    ...PURPOSE,
    cell: (line, index) => (
      <>
        {PURPOSE.cell(line, index)}
        {isDoubtful(line) && (
          <div>
            <Badge tone="warning">Doubtful</Badge>
            <p className="hint">{line.doubts.map(asSentence).join(" ")}</p>
          </div>
        )}
      </>
    ),
  },
  DAY,
  {
    ...AMOUNT,
    cell: (line) => (
      <>
        <Money amount={line.amount} asset={line.asset} />
        {hasNewAmount(line) && line.last_paid !== null && (
          <p className="hint">Last paid {formatMoney(line.last_paid, line.asset)}</p>
        )}
      </>
    ),
  },
  STATUS,
];

/** A list's lines, beside what the account paid before. */
export function ListLines({ list }: { list: ListDetails }) {
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim());
  const [filter, setFilter] = useState<Filter>("all");
  const [page, setPage] = useState({ search, filter, offset: 0 });
  const offset = page.search === search && page.filter === filter ? page.offset : 0;
  const query = useList(list.list, { search, offset, ...(filter !== "all" && { only: filter }) });

  const counts = { ...list.novelty, all: list.lines };
  const options = FILTERS.filter(([name]) => counts[name] > 0 || name === filter).map(
    ([name, title]) => [name, `${title} (${formatNumber(counts[name])})`] as const,
  );
  return (
    <Card title="Its payments">
      {list.lines > 1 && (
        <>
          <SearchField label="Search this list" value={typed} onChange={setTyped} />
          <Choice<Filter>
            label="Show"
            options={Object.fromEntries(options)}
            value={filter}
            onChange={setFilter}
          />
        </>
      )}
      <Loaded query={query} what="its payments">
        {({ payments, matches }) => (
          <>
            {matches > 0 ? (
              <Table label="Its payments" columns={COLUMNS} rows={payments} />
            ) : (
              <p className="muted">No payment matches.</p>
            )}
            <Pager
              noun="Payments"
              offset={offset}
              count={matches}
              onOffset={(next) => setPage({ search, filter, offset: next })}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}

/** Lines of other lists, which this one has a bearing on. */
export function OtherLines(props: {
  title: string;
  description: string;
  lines: ScheduledPayment[];
}) {
  const { title, description, lines } = props;
  if (lines.length === 0) return null;
  return (
    <Card {...{ title, description }}>
      <Table label={title} columns={[PAYEE, PURPOSE, DAY, AMOUNT]} rows={lines} />
    </Card>
  );
}
