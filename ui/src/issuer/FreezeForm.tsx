import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { Party } from "../app/Party";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { SelectField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice, Notice } from "../components/Notice";
import { describeFreeze } from "../format/freeze";
import type { Balance } from "../service/generated";
import { useAction } from "../service/queries";

const CHANGES = { freeze: "Freeze", unfreeze: "Unfreeze" };
const SCOPES = { both: "Both", sending: "Sending", receiving: "Receiving" };

export function FreezeForm({ assets }: { assets: [Balance, ...Balance[]] }) {
  const [account, setAccount] = useState("");
  const [asset, setAsset] = useState(assets[0].asset);
  const [change, setChange] = useState<keyof typeof CHANGES>("freeze");
  const [scope, setScope] = useState<keyof typeof SCOPES>("both");
  const freeze = useAction("page_freeze");

  function submit() {
    const frozen = change === "freeze";
    freeze.mutate({
      account: account.trim(),
      asset,
      sending: scope === "receiving" ? undefined : frozen,
      receiving: scope === "sending" ? undefined : frozen,
    });
  }

  return (
    <Card title="Freeze an account">
      <Form onSubmit={submit}>
        <AccountField label="Account" value={account} onChange={setAccount} />
        <SelectField
          label="Asset"
          options={assets.map((each) => each.asset)}
          value={asset}
          onChange={setAsset}
        />
        <Choice label="Change" options={CHANGES} value={change} onChange={setChange} />
        <Choice label="Direction" options={SCOPES} value={scope} onChange={setScope} />
        <ErrorNotice error={freeze.error} />
        <div role="status">
          {freeze.data && (
            <Notice tone="good">
              Now <Party address={freeze.data.address} /> {describeFreeze(freeze.data)}.
            </Notice>
          )}
        </div>
        <Button submit busy={freeze.isPending}>
          {CHANGES[change]} account
        </Button>
      </Form>
    </Card>
  );
}
