import { Abbreviated } from "../components/Abbreviated";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Table } from "../components/Table";
import { UserText } from "../components/UserText";
import type { Network } from "../service/generated";

export function Validators({ validators }: Pick<Network, "validators">) {
  return (
    <Card title="Validators" description="They check each payment, and make it final.">
      <Table
        label="Validators"
        rows={validators}
        columns={[{ title: "Validator", cell: (validator) => <Operator {...validator} /> }]}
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
          { title: "Backend", alignEnd: true, cell: ({ device }) => <Backend device={device} /> },
        ]}
      />
    </Card>
  );
}

function Operator({ address, member }: Network["validators"][number]) {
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

function Backend({ device }: Pick<Network["executors"][number], "device">) {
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
