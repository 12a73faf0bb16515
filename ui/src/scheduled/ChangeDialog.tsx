import { useState } from "react";
import { useSession } from "../app/session";
import { useListChange, useNeedsApprovals } from "../approvals/useLists";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { formatAmount } from "../format/amount";
import { parseAmount } from "../format/parseAmount";
import type { ScheduledPayment, StandingOrder } from "../service/generated";
import type { DialogEnds } from "./useRowDialog";
import { useScheduleState } from "./useSchedule";
import { describeSaved, nameOf } from "./wording";

interface Props extends DialogEnds {
  line: ScheduledPayment;
  /** Changes all of this order's coming payments, and not only `line`. */
  order?: StandingOrder;
}

export function ChangeDialog({ line, order, onDone, onClose }: Props) {
  const { wallet } = useSession();
  const needsApprovals = useNeedsApprovals();
  const today = useScheduleState()?.today;
  const oldDay = (order ? order.until : line.due) ?? "";
  const { asset, ref, memo } = line;
  const [draft, setDraft] = useState({ amount: formatAmount(line.amount), day: oldDay, ref, memo });
  const [attempted, setAttempted] = useState(false);
  const change = useListChange(
    order ? "wallet_change_standing_order" : "wallet_change_scheduled",
    (after) => onDone(describeSaved("The change", "next" in after ? after.next : after)),
  );
  const decimals = line.amount.split(".")[1]?.length ?? 0;
  const parsed = parseAmount(draft.amount, { asset, decimals });
  const bind = (field: keyof typeof draft) => ({
    value: draft[field],
    onChange: (value: string) => setDraft({ ...draft, [field]: value }),
  });

  function submit() {
    setAttempted(true);
    if ("problem" in parsed) return;
    change.mutate({
      payer: wallet.address,
      id: (order ?? line).id,
      amount: parsed.amount,
      ref: draft.ref.trim(),
      memo: draft.memo.trim(),
      day: draft.day === oldDay ? undefined : draft.day,
    });
  }

  return (
    <Dialog title={order ? "Change this standing order" : "Change this payment"} onClose={onClose}>
      <Form onSubmit={submit}>
        <p className="muted">
          It is now {nameOf(order ? { ...line, due: null } : line)}.{" "}
          {needsApprovals && "That stays in effect until the change is approved."}
        </p>
        <div className="columns small">
          <TextField
            label={`Amount in ${asset}`}
            inputMode="decimal"
            problem={attempted && "problem" in parsed ? parsed.problem : undefined}
            {...bind("amount")}
          />
          <TextField
            label={order ? "Last day" : "Day"}
            type="date"
            // A day can be moved, but not taken away.
            optional={oldDay === ""}
            min={draft.day === oldDay ? undefined : today}
            {...bind("day")}
          />
        </div>
        <TextField label="Reference" optional {...bind("ref")} />
        <TextField label="Memo" optional {...bind("memo")} />
        <ErrorNotice error={change.error} />
        <Button submit variant="primary" busy={change.isPending}>
          {needsApprovals ? "Submit for approval" : "Save"}
        </Button>
      </Form>
    </Dialog>
  );
}
