import { useState } from "react";
import { useSession } from "../app/session";
import { navigate } from "../browser/route";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { SelectField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import type { JointTerms } from "../service/generated";
import { useAction } from "../service/queries";
import { placesOf } from "./places";
import { ProgramText } from "./ProgramText";
import { RoleFields } from "./RoleFields";
import { Terms } from "./Terms";

export function ProposeRun({ program, terms }: { program: string; terms: JointTerms }) {
  const { wallet } = useSession();
  const [ownRole, setOwnRole] = useState("");
  const [typed, setTyped] = useState<string[][]>(terms.roles.map(() => []));
  const propose = useAction("page_propose_run");
  const roles = terms.roles.map((role, position) => {
    const isOwn = role.name === ownRole;
    return { role, isOwn, places: placesOf(role, isOwn, typed[position] ?? []) };
  });

  function submit() {
    if (propose.isPending) return;
    const parties = roles.flatMap(({ role, isOwn, places }) =>
      [isOwn ? wallet.address : "", ...places.accounts]
        .map((account) => ({ role: role.name, account: account.trim() }))
        .filter(({ account }) => account !== ""),
    );
    propose.mutate({ program, parties }, { onSuccess: ({ id }) => navigate("runs", id) });
  }

  return (
    <div className="columns">
      <div className="stack">
        <Card
          title="Parties"
          description="A proposal binds nobody. Each party then joins with its own file, or declines."
        >
          <Form onSubmit={submit}>
            <SelectField
              label="Your role"
              none="None: I only propose it"
              options={terms.roles.map(({ name }) => name)}
              value={ownRole}
              onChange={setOwnRole}
            />
            {roles.map((each, position) => (
              <RoleFields
                key={each.role.name}
                {...each}
                onChange={(accounts) => setTyped(typed.with(position, accounts))}
              />
            ))}
            <ErrorNotice error={propose.error} />
            <Button submit variant="primary" busy={propose.isPending}>
              Propose and invite
            </Button>
          </Form>
        </Card>
        <ProgramText text={terms.text} />
      </div>
      <Terms terms={terms} />
    </div>
  );
}
