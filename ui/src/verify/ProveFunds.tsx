import { useState } from "react";
import { AmountFields, readTyped, type TypedAmount } from "../app/AmountFields";
import { useSession } from "../app/session";
import { chooseAsset, useBalances } from "../app/useBalances";
import { saveDownload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { Choice } from "../components/Choice";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice, Notice } from "../components/Notice";
import { useAction } from "../service/queries";

const BOUNDS = { least: "At least this", exact: "Exactly this" };

export function ProveFunds() {
  const { wallet } = useSession();
  const balances = useBalances().data ?? [];
  const [typed, setTyped] = useState<TypedAmount>();
  const [bound, setBound] = useState<keyof typeof BOUNDS>("least");
  const [challenge, setChallenge] = useState("");
  const [isChecked, setChecked] = useState(false);
  const prove = useAction("page_prove_funds", { onSuccess: saveDownload });

  const balance = chooseAsset(balances);
  if (!balance) return null;
  const value = typed ?? { text: "", balance };

  function submit() {
    setChecked(true);
    const parsed = readTyped(value);
    if ("problem" in parsed) return;
    const funds = { amount: parsed.amount, asset: value.balance.asset, exact: bound === "exact" };
    prove.mutate({ owner: wallet.address, ...funds, challenge });
  }

  return (
    <Card
      title="Prove your funds"
      description="Show someone that you can spend an amount. The proof reserves nothing."
    >
      <Form onSubmit={submit}>
        <AmountFields
          label="Amount"
          assetLabel="Asset"
          {...{ balances, value, isChecked }}
          onChange={setTyped}
        />
        <Choice label="You can spend" options={BOUNDS} value={bound} onChange={setBound} />
        <TextField
          label="Their challenge"
          hint="The words that the other party chose, which show that the proof is made for them."
          value={challenge}
          onChange={setChallenge}
        />
        <ErrorNotice error={prove.error} />
        <div role="status">
          {prove.data && <Notice tone="good">The proof is saved as {prove.data.file_name}.</Notice>}
        </div>
        <Button submit busy={prove.isPending}>
          Download proof
        </Button>
      </Form>
    </Card>
  );
}
