import { Inbox } from "lucide-react";
import { useState } from "react";
import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { Busy } from "../components/Spinner";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { purposeOf } from "../format/payment";
import { formatMoment } from "../format/time";
import { FlaggedBadge, NatureBadge } from "../payment/Marks";
import type { AuditedPayment, AuditQuery, Balance } from "../service/generated";
import { ExportButtons } from "./ExportButtons";
import { PaymentFilterForm } from "./PaymentFilterForm";
import { useAuditedPayments } from "./useAuditedPayments";

/** It reads every block of its period, so it waits to be asked. */
export function AuditedPayments({ balance }: { balance: Balance }) {
  const [search, setSearch] = useState<{ id: string; filter: AuditQuery } | null>(null);
  return (
    <Card title="Payments" description="Days run in your company's time zone.">
      <PaymentFilterForm
        balance={balance}
        onSubmit={(filter) => setSearch({ id: crypto.randomUUID(), filter })}
      />
      {search && <Found key={search.id} filter={search.filter} />}
    </Card>
  );
}

function Found({ filter }: { filter: AuditQuery }) {
  const { query, isSearching, stop, searchFurther } = useAuditedPayments(filter);
  return (
    <Loaded query={query} what="the payments">
      {(payments) =>
        payments.length === 0 && !query.hasNextPage ? (
          <Empty icon={Inbox} title="No payment matches" />
        ) : (
          <>
            <ExportButtons filter={filter} />
            {payments.length > 0 && (
              <Table label="Payments" columns={columnsOf(filter.asset)} rows={payments} />
            )}
            {query.hasNextPage && (
              <div className="row">
                <Button onClick={isSearching ? stop : searchFurther}>
                  {isSearching ? "Stop searching" : "Search further back"}
                </Button>
                {isSearching && <Busy>Reading older blocks…</Busy>}
              </div>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function columnsOf(asset: string): Column<AuditedPayment>[] {
  return [
    {
      title: "Time",
      cell: ({ time, block }) => (
        <>
          {formatMoment(time)}
          <p className="hint">Block {block}</p>
        </>
      ),
    },
    { title: "From", cell: ({ sender }) => <Party address={sender} /> },
    { title: "To", cell: ({ recipient }) => <Party address={recipient} /> },
    {
      title: "For",
      cell: (payment) => (
        <>
          <NatureBadge payment={{ ...payment, forced: payment.forced !== null, return_of: null }} />{" "}
          <FlaggedBadge payment={payment} />{" "}
          <UserText>{payment.forced ?? purposeOf(payment)}</UserText>
          {payment.circle !== null && (
            <p className="hint">
              Circle: <UserText>{payment.circle}</UserText>
              {payment.cycle !== null && `, cycle ${payment.cycle}`}
            </p>
          )}
        </>
      ),
    },
    { title: "Amount", alignEnd: true, cell: ({ amount }) => <Money {...{ amount, asset }} /> },
  ];
}
