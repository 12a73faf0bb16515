import { formatDate } from "../accounts/days";
import { href } from "../browser/route";
import { Badge, StatusBadge } from "../components/Badge";
import { Money } from "../components/Money";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { notesOf } from "../format/payment";
import { formatMoment } from "../format/time";
import type { FileLine } from "../service/generated";
import { Payee } from "./Payee";

/** With `stopped`, the run has ended, and nothing more will be sent until the user asks. */
export function FileLines({ lines, stopped }: { lines: FileLine[]; stopped?: boolean }) {
  const columns: Column<FileLine>[] = [
    { title: "Line", cell: ({ line }) => line },
    {
      title: "Payee",
      cell: (line) => (
        <>
          <Payee line={line} />
          {line.circle !== null && (
            <p className="hint">
              Circle: <UserText>{line.circle}</UserText>
            </p>
          )}
        </>
      ),
    },
    { title: "For", cell: (line) => <UserText>{notesOf(line)}</UserText> },
    {
      title: "Amount",
      alignEnd: true,
      cell: ({ amount, asset }) => <Money amount={amount} asset={asset} />,
    },
    { title: "Status", alignEnd: true, cell: (line) => <LineStatus {...{ line, stopped }} /> },
  ];
  return <Table label="The file's payments" columns={columns} rows={lines} />;
}

function LineStatus({ line, stopped }: { line: FileLine; stopped?: boolean }) {
  const { id, status, repeated, paid_at } = line;
  if (line.left_out) return <Badge>Left out</Badge>;
  if (line.undecided) return <Badge tone="warning">To decide</Badge>;
  if (line.for_list && status === "unsent") return <ListedStatus line={line} />;
  // The status does not tell a line that was never started from one whose answer was lost.
  if (status === "unsent") return <Badge>{stopped ? "Unfinished" : "To pay"}</Badge>;
  if (status === "failed") return <StatusBadge status={status} />;
  return (
    <>
      <a href={href("payment", id)} title="See this payment">
        {repeated ? <Badge tone="good">Paid before</Badge> : <StatusBadge status={status} />}
      </a>
      {repeated && paid_at !== null && <p className="hint">{formatMoment(paid_at)}</p>}
    </>
  );
}

function ListedStatus({ line: { list, due } }: { line: FileLine }) {
  return (
    <>
      {list === null ? (
        <Badge>{due === null ? "To approve" : "To schedule"}</Badge>
      ) : (
        <a href={href("approvals", list)} title="See this list">
          <Badge>{`In ${list}`}</Badge>
        </a>
      )}
      {due !== null && <p className="hint unbroken">{formatDate(due)}</p>}
    </>
  );
}
