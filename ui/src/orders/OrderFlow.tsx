import { useState } from "react";
import { formatAmount } from "../format/amount";
import type { Balance, Review } from "../service/generated";
import { placeNew, type FormKind, type Order } from "./order";
import { OrderForm, type Draft } from "./OrderForm";
import { OrderProgress } from "./OrderProgress";
import { OrderReview } from "./OrderReview";
import { useEnteredOrder, useOutbox } from "./useOutbox";

interface Props {
  kind: FormKind;
  balances: Balance[];
  asset?: string;
  payee?: string;
}

/** From a form, through a review, to settled. */
export function OrderFlow({ kind, balances, asset = "", payee = "" }: Props) {
  const blank: Draft = { payee: "", asset, amount: "", ref: "", memo: "" };
  const [draft, setDraft] = useState({ ...blank, payee });
  const [reviewed, setReviewed] = useState<{ order: Order; review: Review } | null>(null);
  const [returned, setReturned] = useState(false);
  const outbox = useOutbox();
  const placed = useEnteredOrder(kind);

  function backToForm(shown: Draft) {
    setDraft(shown);
    setReviewed(null);
    setReturned(true);
  }

  if (placed) {
    const { order, status } = placed;
    const toMend = { ...order, amount: formatAmount(order.amount) };
    return (
      <OrderProgress
        {...{ kind, placed }}
        onClose={() => {
          backToForm(status === "failed" ? toMend : blank);
          outbox.dismiss(order.id);
        }}
      />
    );
  }
  if (reviewed) {
    return (
      <OrderReview
        {...{ kind, ...reviewed }}
        onConfirm={(routing) => {
          outbox.put(placeNew({ ...reviewed.order, ...routing }));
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
      onReviewed={(order, review) => setReviewed({ order, review })}
    />
  );
}
