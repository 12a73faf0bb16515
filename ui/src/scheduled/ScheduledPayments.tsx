import { keepPreviousData } from "@tanstack/react-query";
import { CalendarClock, SearchX } from "lucide-react";
import { useState } from "react";
import { useSession, useSigner } from "../app/session";
import { POLL_MS } from "../approvals/useLists";
import { href } from "../browser/route";
import { useDebounced } from "../browser/useDebounced";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { Outcome } from "../components/Outcome";
import { PAGE_SIZE, Pager } from "../components/Pager";
import { Table, type Column } from "../components/Table";
import type { ScheduledPayment } from "../service/generated";
import { useRead } from "../service/queries";
import { CancelPaymentDialog, isOver } from "./CancelDialogs";
import { ChangeDialog } from "./ChangeDialog";
import { AMOUNT, DAY, PAYEE, PURPOSE, STATUS } from "./columns";
import { RowActions } from "./RowActions";
import { useRowDialog } from "./useRowDialog";
import { nameOf } from "./wording";

const SOURCE: Column<ScheduledPayment> = {
  ...PURPOSE,
  cell: (line, index) => (
    <>
      {PURPOSE.cell(line, index)}
      <p className="hint">
        <a href={href("approvals", line.list)}>{line.list}</a>
        {line.standing_order !== null && " · standing order"}
      </p>
    </>
  ),
};

export function ScheduledPayments() {
  const { wallet } = useSession();
  const { signer, isOwner } = useSigner();
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim());
  const [page, setPage] = useState({ search, offset: 0 });
  const offset = page.search === search ? page.offset : 0;
  const query = useRead(
    "wallet_scheduled",
    { search, offset, limit: PAGE_SIZE },
    { refetchInterval: POLL_MS, placeholderData: keepPreviousData, gcTime: 0 },
  );
  const { asked, ask, news, ends } = useRowDialog<ScheduledPayment>();

  const actions: Column<ScheduledPayment> = {
    title: "Actions",
    alignEnd: true,
    cell: (line) => (
      <RowActions
        name={nameOf(line)}
        line={line}
        canCancel={isOver(line) || (isOwner && !line.cancelled_by.includes(signer))}
        cancelVerb={isOver(line) ? "Dismiss" : "Cancel"}
        onAsk={(action) => ask(action, line)}
      />
    ),
  };
  const columns = [DAY, PAYEE, SOURCE, AMOUNT, STATUS, ...(wallet.view_only ? [] : [actions])];

  return (
    <Card title="Scheduled payments" description="Those with a problem come first.">
      <Outcome>{news}</Outcome>
      <SearchField label="Search scheduled payments" value={typed} onChange={setTyped} />
      <Loaded query={query} what="your scheduled payments">
        {({ payments, total }) => (
          <>
            {total > 0 ? (
              <Table label="Scheduled payments" columns={columns} rows={payments} />
            ) : search ? (
              <Empty icon={SearchX} title="No scheduled payment matches your search" />
            ) : (
              <Empty icon={CalendarClock} title="Nothing is scheduled">
                Pay a file that has a column of payment dates, or set up a standing order.
              </Empty>
            )}
            <Pager
              noun="Payments"
              offset={offset}
              count={total}
              onOffset={(next) => setPage({ search, offset: next })}
            />
          </>
        )}
      </Loaded>
      {asked?.action === "change" && <ChangeDialog line={asked.row} {...ends} />}
      {asked?.action === "cancel" && <CancelPaymentDialog line={asked.row} {...ends} />}
    </Card>
  );
}
