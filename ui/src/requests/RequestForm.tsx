import { useState } from "react";
import { NoAssets } from "../app/NoAssets";
import { chooseAsset, useBalances } from "../app/useBalances";
import { Button } from "../components/Button";
import { SelectField, TextField } from "../components/Field";
import { Form } from "../components/Form";
import { Loaded } from "../components/Loaded";
import { ErrorNotice } from "../components/Notice";
import { formatAmount } from "../format/amount";
import { parseAmount } from "../format/parseAmount";
import type { Balance, RequestSummary } from "../service/generated";
import { useAction } from "../service/queries";

interface Props {
  /** The request to change. Its reference stays. */
  existing?: RequestSummary;
  onSaved: (request: RequestSummary) => void;
}

export function RequestForm(props: Props) {
  return (
    <Loaded query={useBalances()} what="your accounts">
      {(balances) => <Fields {...props} balances={balances} />}
    </Loaded>
  );
}

function Fields({ existing, onSaved, balances }: Props & { balances: Balance[] }) {
  const [draft, setDraft] = useState({
    ref: existing?.ref ?? "",
    amount: existing ? formatAmount(existing.amount) : "",
    asset: existing?.asset ?? "",
    due: existing?.due ?? "",
    customer: existing?.customer ?? "",
    memo: existing?.memo ?? "",
  });
  const [attempted, setAttempted] = useState(false);
  const save = useAction("wallet_add_request", { onSuccess: onSaved });

  const balance = chooseAsset(balances, draft.asset);
  if (!balance) return <NoAssets />;
  const { asset } = balance;
  const parsed = parseAmount(draft.amount, balance);
  const bind = (field: keyof typeof draft) => ({
    value: draft[field],
    onChange: (value: string) => setDraft({ ...draft, asset, [field]: value }),
  });

  function submit() {
    setAttempted(true);
    if ("problem" in parsed) return;
    save.mutate({
      ref: draft.ref,
      amount: parsed.amount,
      asset,
      due: draft.due || undefined,
      customer: draft.customer.trim(),
      memo: draft.memo.trim(),
      replace: existing !== undefined,
    });
  }

  return (
    <Form onSubmit={submit}>
      {!existing && (
        <TextField
          label="Reference"
          hint="Such as an invoice number. Payments are matched by it. Up to 35 characters."
          {...bind("ref")}
        />
      )}
      <div className="columns lopsided">
        <TextField
          label="Amount"
          inputMode="decimal"
          problem={attempted && "problem" in parsed ? parsed.problem : undefined}
          {...bind("amount")}
        />
        <SelectField
          label="Asset"
          options={balances.map((each) => each.asset)}
          {...bind("asset")}
          value={asset}
        />
      </div>
      <TextField label="Due" optional type="date" {...bind("due")} />
      <TextField label="Customer" optional hint="Only you see this." {...bind("customer")} />
      <TextField
        label="Memo"
        optional
        hint="The payer sees this. Up to 140 characters."
        {...bind("memo")}
      />
      <ErrorNotice error={save.error} />
      <Button submit variant="primary" busy={save.isPending}>
        {existing ? "Save" : "Make request"}
      </Button>
    </Form>
  );
}
