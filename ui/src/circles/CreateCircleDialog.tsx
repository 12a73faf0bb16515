import { UserRoundPlus } from "lucide-react";
import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { chooseAsset, useBalances } from "../app/useBalances";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { SelectField, TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { useCircleChange } from "./useCircles";

export function CreateCircleDialog({ onClose }: { onClose: () => void }) {
  const balances = useBalances().data ?? [];
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState<string>();
  const [members, setMembers] = useState(["", ""]);
  const create = useCircleChange("page_create_circle", onClose);
  const asset = chooseAsset(balances, chosen)?.asset ?? "";

  function submit() {
    const named = members.map((member) => member.trim()).filter(Boolean);
    create.mutate({ name: name.trim(), asset, members: named });
  }

  return (
    <Dialog title="Create a circle" onClose={onClose}>
      <p className="muted">
        You are a member too. Everyone on the network can see the circle&apos;s name and members,
        and nobody can be added later.
      </p>
      <Form onSubmit={submit}>
        <TextField
          label="Name"
          hint="Up to 32 letters, digits, hyphens and underscores."
          value={name}
          onChange={setName}
        />
        <SelectField
          label="Asset"
          options={balances.map((each) => each.asset)}
          value={asset}
          onChange={setChosen}
        />
        {members.map((member, position) => (
          <AccountField
            key={position}
            label={`Member ${position + 1}`}
            optional={position > 0}
            value={member}
            onChange={(typed) => setMembers(members.with(position, typed))}
          />
        ))}
        <Button variant="quiet" icon={UserRoundPlus} onClick={() => setMembers([...members, ""])}>
          Add a member
        </Button>
        <ErrorNotice error={create.error} />
        <Button submit variant="primary" busy={create.isPending}>
          Create and invite
        </Button>
      </Form>
    </Dialog>
  );
}
