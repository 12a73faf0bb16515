import { Vote } from "lucide-react";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Table, type Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { formatNumber } from "../format/numbers";
import { asSentence } from "../format/text";
import type { Network } from "../service/generated";

const COLUMNS: Column<Network["proposals"][number]>[] = [
  { title: "Motion", cell: ({ motion }) => motion },
  {
    title: "Proposal",
    cell: ({ proposal }) => (
      <UserText>{asSentence(proposal ?? "a change that this wallet cannot describe")}</UserText>
    ),
  },
  { title: "By", cell: ({ proposer }) => <UserText>{proposer}</UserText> },
  {
    title: "Votes",
    cell: ({ ayes, nays, needed }) => (
      <>
        {ayes} for, {nays} against
        <p className="hint">It needs {needed}</p>
      </>
    ),
  },
  { title: "Open until block", alignEnd: true, cell: ({ last_block }) => formatNumber(last_block) },
];

export function Proposals({ proposals }: Pick<Network, "proposals">) {
  return (
    <Card title="Open proposals">
      {proposals.length === 0 ? (
        <Empty icon={Vote} title="The members have nothing to vote on" />
      ) : (
        <Table label="Open proposals" columns={COLUMNS} rows={proposals} />
      )}
    </Card>
  );
}
