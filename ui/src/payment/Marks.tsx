// What a payment is shows in a badge. A memo is only ever plain text, so it cannot pass for one.

import { Badge } from "../components/Badge";
import { KIND_NAMES, natureOf, type Nature } from "../format/payment";
import { isIrrevocable } from "../format/status";
import type { Payment } from "../service/generated";
import { useReturn } from "./useReturn";

/** Marks every payment but a plain transfer. */
export function NatureBadge({ payment }: { payment: Nature }) {
  const nature = natureOf(payment);
  if (nature === KIND_NAMES.transfer) return null;
  return <Badge tone={payment.forced ? "warning" : "outlined"}>{nature}</Badge>;
}

/** Marks the sum that stands in for a cycle's lines, because they did not add up to it. */
export function FlaggedBadge({ payment }: { payment: Pick<Payment, "flagged"> }) {
  return payment.flagged && <Badge tone="warning">Flagged</Badge>;
}

/** Marks a payment that cites a joint run, by whether it is what that run says is owed. */
export function RunBadge({ payment: { matches_run } }: { payment: Payment }) {
  if (matches_run === null) return null;
  return matches_run ? (
    <Badge tone="good">As its run says</Badge>
  ) : (
    <Badge tone="warning">Not as its run says</Badge>
  );
}

export function ReturnedBadge({ payment }: { payment: Payment }) {
  const sentBack = useReturn(payment);
  return sentBack && isIrrevocable(sentBack.status) && <Badge tone="outlined">Returned</Badge>;
}
