import { Party } from "../app/Party";
import { href } from "../browser/route";
import { Badge, StatusBadge } from "../components/Badge";
import { Money } from "../components/Money";
import { Table, type Column } from "../components/Table";
import { formatMoment } from "../format/time";
import { useLookupId } from "../payment/useLookupId";
import type { Payment } from "../service/generated";

const COLUMNS: Column<Payment>[] = [
  { title: "Time", cell: (payment) => <PaymentLink payment={payment} /> },
  { title: "Party", cell: ({ counterparty }) => <Party address={counterparty} /> },
  {
    title: "Status",
    cell: ({ status, returned_by }) =>
      returned_by === null ? <StatusBadge status={status} /> : <Badge>Returned</Badge>,
  },
  {
    title: "Amount",
    alignEnd: true,
    cell: ({ amount, asset, direction }) => <Money {...{ amount, asset, direction }} />,
  },
];

/** The payments under a request's reference. */
export function RequestPayments({ payments }: { payments: Payment[] }) {
  return <Table label="Payments with this reference" columns={COLUMNS} rows={payments} />;
}

function PaymentLink({ payment }: { payment: Payment }) {
  return <a href={href("payment", useLookupId(payment))}>{formatMoment(payment.time)}</a>;
}
