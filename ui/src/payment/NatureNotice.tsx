import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Notice } from "../components/Notice";
import { isIrrevocable } from "../format/status";
import { formatMoment } from "../format/time";
import type { Payment } from "../service/generated";
import { useOppositeId, useReturn } from "./useReturn";

/** Explains a payment that is more than a plain transfer, and links a return with its original. */
export function NatureNotice({ payment }: { payment: Payment }) {
  const { kind, direction, asset, forced, swap, cycle, flagged, ref, matches_run } = payment;
  const originalId = useOppositeId(payment, payment.return_of);
  const returnId = useOppositeId(payment, payment.returned_by);
  const sentBack = useReturn(payment);
  return (
    <>
      {forced && (
        <Notice tone="warning" title="Forced transfer">
          The issuer of {asset} ordered it, and {direction === "in" ? "its sender" : "you"} did not
          sign it.
        </Notice>
      )}
      {swap && (
        <Notice tone="info" title="Swap">
          This is one leg of an exchange. Both legs are paid, or neither is.
        </Notice>
      )}
      {cycle !== null && (
        <Notice tone="info" title="Cleared">
          This is part of cycle {cycle}. Your books show it in full, though a cycle moves only each
          member&apos;s net.
        </Notice>
      )}
      {flagged && (
        <Notice tone="warning" title="Flagged">
          The sender&apos;s lines did not add up to the sum that it proved, so only that sum is
          booked. {direction === "in" && "Ask the sender what it is for."}
        </Notice>
      )}
      {matches_run !== null && (
        <Notice
          tone={matches_run ? "good" : "warning"}
          title={matches_run ? "As its run says" : "Not as its run says"}
          action={<ButtonLink href={href("runs", ref)}>See the run</ButtonLink>}
        >
          This is {matches_run ? "exactly" : "not"} what the joint run that it cites says is owed.
        </Notice>
      )}
      {kind === "issue" && direction === "out" && (
        <Notice tone="info">An issue creates money, and takes none from your balance.</Notice>
      )}
      {originalId && (
        <Notice
          tone="info"
          title="Return"
          action={<ButtonLink href={href("payment", originalId)}>See the original</ButtonLink>}
        >
          It sends an earlier payment back in full.
        </Notice>
      )}
      {returnId && sentBack && isIrrevocable(sentBack.status) && (
        <Notice
          tone="info"
          title="Returned"
          action={<ButtonLink href={href("payment", returnId)}>See the return</ButtonLink>}
        >
          All of it went back on {formatMoment(sentBack.time)}.
        </Notice>
      )}
    </>
  );
}
