import { href } from "../browser/route";
import { Money } from "../components/Money";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { formatMoney } from "../format/amount";
import type { RequestSummary } from "../service/generated";
import { RequestBadge } from "./RequestBadge";
import { formatDue } from "./wording";

interface Props {
  requests: RequestSummary[];
  /** They are not kept yet, so they have no pages. */
  preview?: boolean;
}

export function RequestTable({ requests, preview }: Props) {
  const columns: Column<RequestSummary>[] = [
    {
      title: "Reference",
      cell: ({ ref }) => {
        const text = <UserText>{ref}</UserText>;
        return preview ? text : <a href={href("request", ref)}>{text}</a>;
      },
    },
    { title: "Customer", cell: ({ customer }) => customer && <UserText>{customer}</UserText> },
    { title: "Due", cell: ({ due }) => due !== null && formatDue(due) },
    { title: "Status", cell: ({ status }) => <RequestBadge status={status} /> },
    {
      title: "Amount",
      alignEnd: true,
      cell: ({ amount, asset }) => <Money {...{ amount, asset }} />,
    },
    {
      title: "Outstanding",
      alignEnd: true,
      cell: ({ outstanding, overpaid, asset }) =>
        overpaid === null ? (
          <Money amount={outstanding} asset={asset} />
        ) : (
          `${formatMoney(overpaid, asset)} overpaid`
        ),
    },
  ];
  return <Table label={preview ? "Invoices" : "Requests"} columns={columns} rows={requests} />;
}
