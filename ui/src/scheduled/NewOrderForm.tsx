import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { AmountFields, readTyped } from "../app/AmountFields";
import { NoAssets } from "../app/NoAssets";
import { chooseAsset } from "../app/useBalances";
import { SenderField, sendersOf } from "../approvals/SenderField";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { withDecimals } from "../format/amount";
import { RoutingChoice } from "../orders/RoutingChoice";
import type { AddStandingOrder, Balance } from "../service/generated";
import { useRead } from "../service/queries";
import { useScheduleState } from "./useSchedule";
import { FREQUENCIES, type Frequency } from "./wording";

type Text = "payee" | "amount" | "asset" | "first" | "until" | "ref" | "memo" | "sender";

/** A standing order as it was typed. */
type Draft = Record<Text, string> & { every: Frequency; direct: boolean };

export const BLANK: Draft = {
  payee: "",
  amount: "",
  asset: "",
  every: "month",
  first: "",
  until: "",
  ref: "",
  memo: "",
  sender: "",
  direct: false,
};

const FIRST_DAY_HINTS: Record<Frequency, string> = {
  week: "It pays on this weekday.",
  month: "A month that lacks this day pays on its last.",
  "month-end": "It starts at the end of this day's month.",
};

interface Props {
  balances: Balance[];
  draft: Draft;
  onChange: (draft: Draft) => void;
  onReview: (order: AddStandingOrder) => void;
}

export function NewOrderForm({ balances, draft, onChange, onReview }: Props) {
  const [attempted, setAttempted] = useState(false);
  const today = useScheduleState()?.today;
  const { data: circles = [] } = useRead("wallet_circles", {});
  const balance = chooseAsset(balances, draft.asset);
  if (!balance) return <NoAssets />;
  const { asset, decimals } = balance;
  const typed = { text: draft.amount, balance };
  const change = (fields: Partial<Draft>) => onChange({ ...draft, asset, ...fields });
  const bind = (field: Text) => ({
    value: draft[field],
    onChange: (value: string) => change({ [field]: value }),
  });

  function submit() {
    setAttempted(true);
    const parsed = readTyped(typed);
    if ("problem" in parsed) return;
    onReview({
      payee: draft.payee.trim(),
      amount: withDecimals(parsed.amount, decimals),
      asset,
      ref: draft.ref.trim(),
      memo: draft.memo.trim(),
      every: draft.every,
      first: draft.first,
      until: draft.until || undefined,
      direct: draft.direct,
      senders: sendersOf(draft.sender),
    });
  }

  return (
    <Form onSubmit={submit}>
      <AccountField label="To" {...bind("payee")} />
      <AmountFields
        label="Amount"
        assetLabel="Asset"
        balances={balances}
        value={typed}
        isChecked={attempted}
        onChange={(chosen) => change({ amount: chosen.text, asset: chosen.balance.asset })}
      />
      <Choice
        label="How often"
        options={FREQUENCIES}
        value={draft.every}
        onChange={(every) => change({ every })}
      />
      <div className="columns small">
        <TextField
          label="First day"
          type="date"
          min={today}
          hint={FIRST_DAY_HINTS[draft.every]}
          {...bind("first")}
        />
        <TextField label="Last day" optional type="date" min={draft.first} {...bind("until")} />
      </div>
      <TextField label="Reference" optional {...bind("ref")} />
      <TextField label="Memo" optional {...bind("memo")} />
      {circles.length > 0 && (
        <div className="stack tight">
          <RoutingChoice direct={draft.direct} onDirect={(direct) => change({ direct })} />
          <p className="hint">A payee who is in none of your circles is paid directly.</p>
        </div>
      )}
      <SenderField {...bind("sender")} />
      <Button submit variant="primary">
        Review
      </Button>
    </Form>
  );
}
