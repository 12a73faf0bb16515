import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { AmountFields, readTyped } from "../app/AmountFields";
import { NoAssets } from "../app/NoAssets";
import { useSession } from "../app/session";
import { chooseAsset } from "../app/useBalances";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { formatMoney } from "../format/amount";
import type { Balance, Review } from "../service/generated";
import { useAction } from "../service/queries";
import { isOwnMove, REVIEW_METHODS, type FormKind, type Order } from "./order";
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
  const { asset } = balance;
  const typed = { text: draft.amount, balance };

  function change(fields: Partial<Draft>) {
    // An answer that is on its way would be about what the form held before.
    review.reset();
    onChange({ ...draft, asset, ...fields });
  }

  const bind = (field: keyof Draft) => ({
    value: draft[field],
    onChange: (value: string) => change({ [field]: value }),
  });

  function submit() {
    setAttempted(true);
    const parsed = readTyped(typed);
    if ("problem" in parsed) return;
    const notes = { ref: draft.ref.trim(), memo: draft.memo.trim() };
    const payee = isOwnMove(kind) ? wallet.address : draft.payee.trim();
    review.mutate(
      { payee, amount: parsed.amount, asset, ...notes },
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
        {!isOwnMove(kind) && <AccountField label="To" {...bind("payee")} />}
        <AmountFields
          label="Amount"
          assetLabel="Asset"
          hint={describeFunds(kind, balance)}
          balances={balances}
          value={typed}
          isChecked={attempted}
          onChange={(chosen) => change({ amount: chosen.text, asset: chosen.balance.asset })}
        />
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

/** The money that an order of this kind draws on. */
function describeFunds(kind: FormKind, balance: Balance): string | undefined {
  if (kind === "issue") return undefined;
  return kind === "deposit"
    ? `Your public balance is ${formatMoney(balance.public, balance.asset)}.`
    : `You have ${formatMoney(balance.total, balance.asset)}.`;
}
