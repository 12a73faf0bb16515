import { Inbox } from "lucide-react";
import { useState } from "react";
import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { Money } from "../components/Money";
import { ErrorNotice } from "../components/Notice";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { purposeOf } from "../format/payment";
import { formatMoment } from "../format/time";
import { FlaggedBadge, NatureBadge } from "../payment/Marks";
import type { AuditedPayment } from "../service/generated";
import { useAction } from "../service/queries";

const BLOCK_FIELD = { optional: true, type: "number", min: 0, step: 1 };

/** It reads every block in its range, so it waits to be asked. */
export function AuditedPayments({ asset }: { asset: string }) {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const audit = useAction("page_audit_payments");
  const blockOf = (typed: string) => (typed === "" ? undefined : Number(typed));

  return (
    <Card title="Payments" description="Read a long history in parts, by giving a range of blocks.">
      <Form onSubmit={() => audit.mutate({ asset, from: blockOf(from), to: blockOf(to) })}>
        <div className="columns small bottom">
          <TextField label="First block" {...BLOCK_FIELD} value={from} onChange={setFrom} />
          <TextField label="Last block" {...BLOCK_FIELD} value={to} onChange={setTo} />
          <Button submit busy={audit.isPending}>
            Read payments
          </Button>
        </div>
      </Form>
      <ErrorNotice error={audit.error} title="Could not read the payments" />
      {audit.data &&
        (audit.data.length === 0 ? (
          <Empty icon={Inbox} title="No payments in these blocks" />
        ) : (
          <Table label="Payments" columns={columnsOf(asset)} rows={audit.data.toReversed()} />
        ))}
    </Card>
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
