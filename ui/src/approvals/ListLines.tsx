import { useState } from "react";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { SearchField } from "../components/Field";
import { Money } from "../components/Money";
import { PAGE_SIZE, Pager } from "../components/Pager";
import { Table, type Column } from "../components/Table";
import { formatMoney } from "../format/amount";
import { formatNumber } from "../format/numbers";
import { asSentence } from "../format/text";
import { AMOUNT, DAY, PAYEE, PURPOSE, STATUS } from "../scheduled/columns";
import type { ReviewedPayment, ScheduledPayment } from "../service/generated";
import { hasNewAmount, hasNewPayee, isDoubtful } from "./novelty";

const FILTERS = {
  all: { title: "All", keeps: () => true },
  new: { title: "New payee", keeps: hasNewPayee },
  changed: { title: "Changed", keeps: hasNewAmount },
  doubtful: { title: "Doubtful", keeps: isDoubtful },
};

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
export function ListLines({ lines }: { lines: ReviewedPayment[] }) {
  const [view, setView] = useState({
    filter: "all" as keyof typeof FILTERS,
    search: "",
    offset: 0,
  });
  const { filter, search, offset } = view;
  const wanted = search.trim().toLowerCase();
  const shown = lines
    .filter(FILTERS[filter].keeps)
    .filter(({ payee, address, ref, memo }) =>
      [payee, address, ref, memo].some((text) => text.toLowerCase().includes(wanted)),
    );
  const options = Object.entries(FILTERS).flatMap(([name, { title, keeps }]) => {
    const count = lines.filter(keeps).length;
    return count > 0 || name === filter
      ? [[name, `${title} (${formatNumber(count)})`] as const]
      : [];
  });
  return (
    <Card title="Its payments">
      {lines.length > 1 && (
        <>
          <SearchField
            label="Search this list"
            value={search}
            onChange={(typed) => setView({ filter, search: typed, offset: 0 })}
          />
          <Choice<typeof filter>
            label="Show"
            options={Object.fromEntries(options)}
            value={filter}
            onChange={(chosen) => setView({ filter: chosen, search, offset: 0 })}
          />
        </>
      )}
      {shown.length > 0 ? (
        <Table
          label="Its payments"
          columns={COLUMNS}
          rows={shown.slice(offset, offset + PAGE_SIZE)}
        />
      ) : (
        <p className="muted">No payment matches.</p>
      )}
      <Pager
        noun="Payments"
        offset={offset}
        count={shown.length}
        onOffset={(next) => setView({ ...view, offset: next })}
      />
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
