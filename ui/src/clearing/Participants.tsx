import { Member } from "../circles/Member";
import { Badge } from "../components/Badge";
import { Table, type Column } from "../components/Table";
import type { Cycle, Participant } from "../service/generated";

/** Who is in a cycle, and how far each has come. */
export function Participants({ cycle: { participants, status } }: { cycle: Cycle }) {
  const mark = (isDone: boolean, done: string) =>
    isDone ? (
      <Badge tone="good">{done}</Badge>
    ) : (
      <Badge>{status === "open" ? "Waiting" : "None"}</Badge>
    );
  const columns: Column<Participant>[] = [
    { title: "Participant", cell: ({ address }) => <Member address={address} /> },
    { title: "Row", cell: ({ has_row }) => mark(has_row, "Posted") },
    {
      title: "Confirmation",
      alignEnd: true,
      cell: ({ has_confirmed }) => mark(has_confirmed, "Confirmed"),
    },
  ];
  return <Table label="Participants" columns={columns} rows={participants} />;
}
