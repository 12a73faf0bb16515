import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { Member } from "../circles/Member";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Fact, Facts } from "../components/Facts";
import { Table, type Column } from "../components/Table";
import { formatMoment } from "../format/time";
import type { JointRun, RunParty } from "../service/generated";

export function RunParties({ run: { id, parties, proposer, time } }: { run: JointRun }) {
  const { wallet } = useSession();
  const columns: Column<RunParty>[] = [
    { title: "Party", cell: ({ address }) => <Party inFull address={address} /> },
    {
      title: "Role",
      alignEnd: true,
      cell: ({ role, address, awaited }) => (
        <>
          <div className="unbroken">
            {role}
            {address === wallet.address && <span className="hint"> (you)</span>}
          </div>
          {awaited && <Badge tone="warning">Awaited</Badge>}
        </>
      ),
    },
  ];
  return (
    <Card title="Parties">
      <Table label="Parties" columns={columns} rows={parties} />
      <Facts>
        <Fact label="Proposed by">
          <Member address={proposer} />
        </Fact>
        <Fact label="Proposed on">{formatMoment(time)}</Fact>
        <Fact label="ID">
          <code>{id}</code>
        </Fact>
      </Facts>
    </Card>
  );
}
