import { Stamp } from "lucide-react";
import { useState } from "react";
import { Party } from "../app/Party";
import { href } from "../browser/route";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Pager } from "../components/Pager";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { countOf } from "../format/numbers";
import { formatMoment } from "../format/time";
import type { ListSummary } from "../service/generated";
import { ListBadge } from "./ListBadge";
import { useLists } from "./useLists";

const COLUMNS: Column<ListSummary>[] = [
  {
    title: "List",
    cell: ({ list, title, lines }) => (
      <>
        <a href={href("approvals", list)}>
          <UserText>{title || list}</UserText>
        </a>
        <p className="hint">
          {list} · {countOf(lines, "payment")}
        </p>
      </>
    ),
  },
  {
    title: "Prepared by",
    cell: ({ preparer, prepared_at }) => (
      <>
        <Party address={preparer.address} />
        <p className="hint">{formatMoment(prepared_at)}</p>
      </>
    ),
  },
  {
    title: "Total",
    alignEnd: true,
    cell: ({ totals }) =>
      totals.map(({ asset, total }) => (
        <div key={asset}>
          <Money amount={total} asset={asset} />
        </div>
      )),
  },
  { title: "Approvals", alignEnd: true, cell: (it) => `${it.approvals} of ${it.threshold}` },
  { title: "Status", alignEnd: true, cell: (list) => <ListBadge list={list} /> },
];

/** The account's lists, with those that wait for this signer on top. */
export function Lists() {
  const [offset, setOffset] = useState(0);
  return (
    <Loaded query={useLists(offset)} what="the lists">
      {({ lists, total, to_approve }) => {
        const mine = lists.filter(({ can_approve }) => can_approve);
        const others = lists.filter(({ can_approve }) => !can_approve);
        return (
          <>
            <Card title="Waiting for you">
              {mine.length > 0 && <Table label="Waiting for you" columns={COLUMNS} rows={mine} />}
              {to_approve === 0 && <Empty icon={Stamp} title="Nothing waits for your approval" />}
              {to_approve > mine.length && (
                <p className="muted">
                  Other pages have {countOf(to_approve - mine.length, "list")} for you to approve.
                </p>
              )}
            </Card>
            {others.length > 0 && (
              <Card title="Other lists" description="These are open, or ended in the last 90 days.">
                <Table label="Other lists" columns={COLUMNS} rows={others} />
              </Card>
            )}
            <Pager noun="Lists" offset={offset} count={total} onOffset={setOffset} />
          </>
        );
      }}
    </Loaded>
  );
}
