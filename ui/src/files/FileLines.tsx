import { href } from "../browser/route";
import { StatusBadge } from "../components/Badge";
import { Money } from "../components/Money";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { notesOf } from "../format/payment";
import { isIrrevocable } from "../orders/order";
import type { FileLine } from "../service/methods";

const COLUMNS: Column<FileLine>[] = [
  { title: "Line", cell: ({ line }) => line },
  { title: "Payee", cell: ({ payee }) => <UserText>{payee}</UserText> },
  { title: "For", cell: (line) => <UserText>{notesOf(line)}</UserText> },
  {
    title: "Amount",
    alignEnd: true,
    cell: ({ amount, asset }) => <Money amount={amount} asset={asset} />,
  },
  {
    title: "Status",
    alignEnd: true,
    cell: ({ id, status }) =>
      isIrrevocable(status) ? (
        <a href={href("payment", id)} title="See this payment">
          <StatusBadge status={status} />
        </a>
      ) : (
        <StatusBadge status={status} />
      ),
  },
];

export function FileLines({ lines }: { lines: FileLine[] }) {
  return <Table label="The file's payments" columns={COLUMNS} rows={lines} />;
}
