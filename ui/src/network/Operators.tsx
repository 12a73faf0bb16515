import { Abbreviated } from "../components/Abbreviated";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Table } from "../components/Table";
import { UserText } from "../components/UserText";
import { formatAge } from "../format/time";
import type { Executor, Network, Validator } from "../service/generated";

export function Validators({ validators }: Pick<Network, "validators">) {
  return (
    <Card title="Validators" description="They check each payment, and make it final.">
      <Table
        label="Validators"
        rows={validators}
        columns={[
          { title: "Validator", cell: (validator) => <Operator {...validator} /> },
          { title: "State", alignEnd: true, cell: (validator) => <Activity {...validator} /> },
        ]}
      />
    </Card>
  );
}

export function Executors({ executors }: Pick<Network, "executors">) {
  return (
    <Card title="Executors" description="They update balances without reading them.">
      <Table
        label="Executors"
        rows={executors}
        columns={[
          { title: "Executor", cell: (executor) => <Operator {...executor} /> },
          { title: "Backend", alignEnd: true, cell: (executor) => <Backend {...executor} /> },
        ]}
      />
    </Card>
  );
}

function Operator({ address, member }: Validator | Executor) {
  return (
    <>
      {member !== null && (
        <p>
          <UserText>{member}</UserText>
        </p>
      )}
      <Abbreviated>{address}</Abbreviated>
    </>
  );
}

function Activity({ active, last_block_age_seconds: age }: Validator) {
  if (active) return <Badge tone="good">Making blocks</Badge>;
  return (
    <>
      <Badge tone="warning">No recent block</Badge>
      {age !== null && <p className="hint">Its last was {formatAge(age)} ago.</p>}
    </>
  );
}

function Backend({ device, may_ask }: Executor) {
  if (!may_ask) {
    return (
      <>
        <Badge>Cannot tell</Badge>
        <p className="hint">It answers only a sponsored account that can sign.</p>
      </>
    );
  }
  if (!device) return <Badge tone="warning">No answer</Badge>;
  const backend = device.backend.toUpperCase();
  return (
    <>
      <Badge tone="good">{device.software ? `${backend}, emulated` : backend}</Badge>
      <p className="hint">
        <UserText>{device.name}</UserText>
      </p>
    </>
  );
}
