import { useState } from "react";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Confirmation } from "../components/Confirmation";
import { SelectField } from "../components/Field";
import { Notice } from "../components/Notice";
import { Outcome } from "../components/Outcome";
import type { Balance, ForcedTransfer } from "../service/generated";
import { ForcedFacts } from "./ForcedFacts";
import { ForcedOrderForm } from "./ForcedOrderForm";
import { OpenOrders } from "./OpenOrders";
import { useForcedChange } from "./useForcedTransfers";

export function ForcedTransfers({ assets }: { assets: [Balance, ...Balance[]] }) {
  const [named, setNamed] = useState(assets[0].asset);
  const [chosen, setChosen] = useState<ForcedTransfer | null>(null);
  const [isCancelled, setCancelled] = useState(false);
  const balance = assets.find(({ asset }) => asset === named) ?? assets[0];
  const { asset, issuer, auditor } = balance;

  function choose(transfer: ForcedTransfer) {
    setCancelled(false);
    setChosen(transfer);
  }

  function finish() {
    setChosen(null);
    setCancelled(true);
  }

  return (
    <Card title="Forced transfers" description="You order one, and the auditor carries it out.">
      <SelectField
        label="Asset"
        options={assets.map((each) => each.asset)}
        value={asset}
        onChange={setNamed}
      />
      {auditor === null || auditor === issuer ? (
        <Notice tone="info">{asset} has no auditor besides you, so nobody can force one.</Notice>
      ) : (
        <ForcedOrderForm key={asset} balance={balance} />
      )}
      <OpenOrders
        asset={asset}
        action={(transfer) => <Button onClick={() => choose(transfer)}>Cancel order</Button>}
      />
      <Outcome>{isCancelled ? "The order is taken back." : null}</Outcome>
      {chosen && <CancelDialog transfer={chosen} onDone={finish} onClose={() => setChosen(null)} />}
    </Card>
  );
}

function CancelDialog(props: {
  transfer: ForcedTransfer;
  onDone: () => void;
  onClose: () => void;
}) {
  const { transfer, onDone, onClose } = props;
  const cancel = useForcedChange("page_cancel_forced", onDone);
  return (
    <Confirmation
      title="Take this order back?"
      verb="Take it back"
      action={cancel}
      onConfirm={() => cancel.mutate({ owner: transfer.owner, asset: transfer.asset })}
      onClose={onClose}
    >
      <ForcedFacts transfer={transfer} />
      <p>The owner can then pay again, unless the account is frozen.</p>
    </Confirmation>
  );
}
