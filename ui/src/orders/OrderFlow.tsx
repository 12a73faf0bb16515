import { useState } from "react";
import { formatAmount } from "../format/amount";
import type { Balance } from "../service/methods";
import type { ReviewedOrder } from "./order";
import { OrderForm, type Draft } from "./OrderForm";
import { OrderProgress } from "./OrderProgress";
import { OrderReview } from "./OrderReview";
import type { OrderControl } from "./useOrder";

interface Props {
  control: OrderControl;
  balances: Balance[];
  asset?: string;
  payee?: string;
}

/** From a form, through a review, to settled. */
export function OrderFlow({ control, balances, asset = "", payee = "" }: Props) {
  const blank: Draft = { payee: "", asset, amount: "", ref: "", memo: "" };
  const [draft, setDraft] = useState({ ...blank, payee });
  const [reviewed, setReviewed] = useState<ReviewedOrder | null>(null);
  const [returned, setReturned] = useState(false);
  const { kind, placed } = control;

  function backToForm(shown: Draft) {
    setDraft(shown);
    setReviewed(null);
    setReturned(true);
    control.dismiss();
  }

  if (placed) {
    const toMend = { ...placed.order, amount: formatAmount(placed.order.amount) };
    return (
      <OrderProgress
        placed={placed}
        control={control}
        onClose={() => backToForm(placed.status === "failed" ? toMend : blank)}
      />
    );
  }
  if (reviewed) {
    return (
      <OrderReview
        kind={kind}
        order={reviewed}
        onConfirm={() => {
          control.place(reviewed);
          setReviewed(null);
          // A form that still held a paid order would invite paying it again.
          setDraft(blank);
        }}
        onBack={() => backToForm(draft)}
      />
    );
  }
  return (
    <OrderForm
      {...{ kind, balances, draft }}
      takesFocus={returned}
      onChange={setDraft}
      onReviewed={setReviewed}
    />
  );
}
