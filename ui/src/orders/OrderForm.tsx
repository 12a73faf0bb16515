import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { NoAssets } from "../app/NoAssets";
import { useSession } from "../app/session";
import { chooseAsset } from "../app/useBalances";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { SelectField, TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { formatAmount, formatMoney, wholeAmount } from "../format/amount";
import { parseAmount } from "../format/parseAmount";
import type { Balance, Review } from "../service/generated";
import { useAction } from "../service/queries";
import { REVIEW_METHODS, type FormKind, type Order } from "./order";
import { FORM_WORDING } from "./wording";

/** An order as it was typed. */
export type Draft = Record<"payee" | "asset" | "amount" | "ref" | "memo", string>;

interface Props {
  kind: FormKind;
  balances: Balance[];
  draft: Draft;
  takesFocus: boolean;
  onChange: (draft: Draft) => void;
  onReviewed: (order: Order, review: Review) => void;
}

export function OrderForm({ kind, balances, draft, takesFocus, onChange, onReviewed }: Props) {
  const { wallet } = useSession();
  const [attempted, setAttempted] = useState(false);
  const review = useAction(REVIEW_METHODS[kind]);

  const balance = chooseAsset(balances, draft.asset);
  if (!balance) return <NoAssets />;
  const { asset, decimals, total } = balance;
  const parsed = parseAmount(draft.amount, balance);

  const bind = (field: keyof Draft) => ({
    value: draft[field],
    onChange(value: string) {
      // An answer that is on its way would be about what the form held before.
      review.reset();
      onChange({ ...draft, asset, [field]: value });
    },
  });

  function submit() {
    setAttempted(true);
    if ("problem" in parsed) return;
    const notes = { ref: draft.ref.trim(), memo: draft.memo.trim() };
    review.mutate(
      { payee: draft.payee.trim(), amount: parsed.amount, asset, ...notes },
      {
        onSuccess: (answer) =>
          onReviewed(
            {
              kind,
              id: crypto.randomUUID(),
              payer: wallet.address,
              payee: answer.address,
              amount: answer.amount,
              asset,
              ...notes,
            },
            answer,
          ),
      },
    );
  }

  return (
    <Card title={FORM_WORDING[kind].form} step={takesFocus}>
      <Form onSubmit={submit}>
        <AccountField label="To" {...bind("payee")} />
        <div className="columns lopsided">
          <TextField
            label="Amount"
            inputMode="decimal"
            placeholder={formatAmount(wholeAmount(0, decimals))}
            hint={kind === "payment" && `You have ${formatMoney(total, asset)}.`}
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
        {kind === "payment" && (
          <>
            <TextField
              label="Reference"
              optional
              hint="Such as an invoice number. Up to 35 characters."
              {...bind("ref")}
            />
            <TextField label="Memo" optional hint="Up to 140 characters." {...bind("memo")} />
          </>
        )}
        <ErrorNotice error={review.error} />
        <Button submit variant="primary" busy={review.isPending}>
          Review
        </Button>
      </Form>
    </Card>
  );
}
