import { useState } from "react";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Confirmation } from "../components/Confirmation";
import { Outcome } from "../components/Outcome";
import { ForcedFacts } from "../issuer/ForcedFacts";
import { OpenOrders } from "../issuer/OpenOrders";
import { useForcedChange } from "../issuer/useForcedTransfers";
import type { ForcedTransfer } from "../service/generated";

type Readable = ForcedTransfer & { amount: string };

export function OrderedTransfers({ asset }: { asset: string }) {
  const { wallet } = useSession();
  const [chosen, setChosen] = useState<Readable | null>(null);
  const [isDone, setIsDone] = useState(false);

  function action({ amount, ...transfer }: ForcedTransfer) {
    if (wallet.view_only || amount === null) return null;
    const choose = () => {
      setIsDone(false);
      setChosen({ ...transfer, amount });
    };
    return <Button onClick={choose}>Carry out</Button>;
  }

  function finish() {
    setChosen(null);
    setIsDone(true);
  }

  return (
    <Card title="Forced transfers" description="The issuer orders one, and you carry it out.">
      <OpenOrders asset={asset} action={action} />
      <Outcome>{isDone ? "The forced transfer has settled." : null}</Outcome>
      {chosen && (
        <ExecuteDialog transfer={chosen} onDone={finish} onClose={() => setChosen(null)} />
      )}
    </Card>
  );
}

function ExecuteDialog(props: { transfer: Readable; onDone: () => void; onClose: () => void }) {
  const { owner, payee, amount, asset } = props.transfer;
  const execute = useForcedChange("page_execute_forced", props.onDone);
  return (
    <Confirmation
      title="Carry out this order?"
      verb="Move the money"
      action={execute}
      onConfirm={() => execute.mutate({ owner, payee, amount, asset })}
      onClose={props.onClose}
    >
      <ForcedFacts transfer={props.transfer} />
      <p>This moves the money without its owner&apos;s consent, and you cannot undo it.</p>
    </Confirmation>
  );
}
