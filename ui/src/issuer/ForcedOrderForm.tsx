import { useState } from "react";
import { AccountField } from "../app/AccountField";
import { Button } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { parseAmount } from "../format/parseAmount";
import type { Balance, ForcedOrder, ForcedTransfer } from "../service/generated";
import { useAction } from "../service/queries";
import { ForcedFacts } from "./ForcedFacts";
import { useForcedChange } from "./useForcedTransfers";

const EMPTY = { owner: "", payee: "", amount: "", reason: "" };

export function ForcedOrderForm({ balance }: { balance: Balance }) {
  const [draft, setDraft] = useState(EMPTY);
  // It changes only once an order is known to be made, so that a second try cannot order twice.
  const [id, setId] = useState(() => crypto.randomUUID());
  const [attempted, setAttempted] = useState(false);
  const review = useAction("page_review_forced");
  const parsed = parseAmount(draft.amount, balance);

  const bind = (field: keyof typeof EMPTY) => ({
    value: draft[field],
    onChange(value: string) {
      // An answer that is on its way would be about what the form held before.
      review.reset();
      setDraft({ ...draft, [field]: value });
    },
  });

  function submit() {
    setAttempted(true);
    if ("problem" in parsed) return;
    const { owner, payee, reason } = draft;
    const terms = { owner, payee, amount: parsed.amount, asset: balance.asset };
    review.mutate({ id, terms, reason: reason.trim() });
  }

  function startAfresh() {
    review.reset();
    setDraft(EMPTY);
    setId(crypto.randomUUID());
    setAttempted(false);
  }

  return (
    <>
      <Form onSubmit={submit}>
        <div className="columns small">
          <AccountField label="Owner" {...bind("owner")} />
          <AccountField label="Payee" {...bind("payee")} />
          <TextField
            label="Amount to move"
            inputMode="decimal"
            problem={attempted && "problem" in parsed ? parsed.problem : undefined}
            {...bind("amount")}
          />
        </div>
        <TextField label="Reason" hint="It is public. Up to 140 characters." {...bind("reason")} />
        <ErrorNotice error={review.error} />
        <div className="row">
          <Button submit busy={review.isPending}>
            Review order
          </Button>
        </div>
      </Form>
      {review.isSuccess && (
        <OrderDialog
          order={review.variables}
          transfer={review.data}
          onOrdered={startAfresh}
          onClose={review.reset}
        />
      )}
    </>
  );
}

interface DialogProps {
  order: ForcedOrder;
  transfer: ForcedTransfer;
  onOrdered: () => void;
  onClose: () => void;
}

function OrderDialog({ order, transfer, onOrdered, onClose }: DialogProps) {
  const ordering = useForcedChange("page_order_forced", onOrdered);
  // The addresses that the issuer sees, since a name could come to mean another.
  const terms = { ...order.terms, owner: transfer.owner, payee: transfer.payee };
  return (
    <Confirmation
      title="Order this forced transfer?"
      verb="Order the transfer"
      action={ordering}
      onConfirm={() => ordering.mutate({ ...order, terms })}
      onClose={onClose}
    >
      <ForcedFacts transfer={transfer} />
      <p>
        The owner can make no payment in {transfer.asset} until the auditor carries the order out,
        or you cancel it. Freeze the account first, or the owner can still move the money away.
      </p>
    </Confirmation>
  );
}
