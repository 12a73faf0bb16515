import { useState } from "react";
import { useSession } from "../app/session";
import { href } from "../browser/route";
import { useCycleJob } from "../clearing/useCycleJob";
import { Badge } from "../components/Badge";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Table, type Column } from "../components/Table";
import { countOf } from "../format/numbers";
import { withoutDirectionControls } from "../format/text";
import type { Address, Circle } from "../service/generated";
import { JoinCircleDialog } from "./JoinCircleDialog";
import { LeaveCircleDialog } from "./LeaveCircleDialog";
import { Member } from "./Member";

export function CircleCard({ circle }: { circle: Circle }) {
  const { name, asset, members, invited } = circle;
  const { wallet } = useSession();
  const columns: Column<Address>[] = [
    { title: "Member", cell: (address) => <Member address={address} /> },
    {
      title: "Answer",
      alignEnd: true,
      cell: (address) =>
        invited.includes(address) ? <Badge>Invited</Badge> : <Badge tone="good">Agreed</Badge>,
    },
  ];
  return (
    <Card
      title={withoutDirectionControls(name)}
      description={`${countOf(members.length, "member")}, in ${asset}`}
      actions={<CircleState circle={circle} />}
    >
      <Table label="Members" columns={columns} rows={members} />
      {!wallet.view_only && <CircleActions circle={circle} />}
    </Card>
  );
}

function CircleState({ circle: { active, joined, invited } }: { circle: Circle }) {
  if (active) return <Badge tone="good">Active</Badge>;
  if (!joined) return <Badge tone="warning">You are invited</Badge>;
  return <Badge>{`Waiting for ${countOf(invited.length, "member")}`}</Badge>;
}

function CircleActions({ circle }: { circle: Circle }) {
  const { name, active, joined } = circle;
  const [dialog, setDialog] = useState<"join" | "leave" | null>(null);
  const onClose = () => setDialog(null);
  return (
    <div className="row">
      {active && <ClearingLink name={name} />}
      {!joined && (
        <Button variant="primary" onClick={() => setDialog("join")}>
          Join…
        </Button>
      )}
      <Button onClick={() => setDialog("leave")}>{joined ? "Leave…" : "Decline…"}</Button>
      {dialog === "join" && <JoinCircleDialog {...{ circle, onClose }} />}
      {dialog === "leave" && <LeaveCircleDialog {...{ circle, onClose }} />}
    </div>
  );
}

function ClearingLink({ name }: { name: string }) {
  const stage = useCycleJob(name).data?.stage ?? "ended";
  return (
    <ButtonLink variant="primary" href={href("circles", name)}>
      {stage === "ended" ? "Clear" : stage === "asking" ? "Answer the cycle" : "Follow the cycle"}
    </ButtonLink>
  );
}
