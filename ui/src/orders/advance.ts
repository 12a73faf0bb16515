import { sleep } from "../browser/sleep";
import { describeError } from "../format/text";
import { call } from "../service/call";
import { hasCode, isOutage } from "../service/errors";
import { Code, type Status, type Wait } from "../service/methods";
import { isIrrevocable, type OrderKind, type Progress, type ReviewedOrder } from "./order";

const RETRY_MS = 2_000;

export const NEXT_STATUS: Partial<Record<Status, Wait>> = {
  unsent: "submitted",
  submitted: "paid",
  paid: "settled",
};

interface Step {
  kind: OrderKind;
  order: ReviewedOrder;
  from: Status;
  signal: AbortSignal;
  onDelay: (reason: string) => void;
}

/**
 * Sends an order until it has moved on from a status, or cannot. An outage only delays it. Once
 * `signal` is aborted, the result means nothing.
 */
export async function advance(step: Step): Promise<Progress> {
  const { from, signal, onDelay } = step;
  while (!signal.aborted) {
    try {
      const { status } = await send(step);
      if (status === "failed") return { status, halt: "The network did not take it in time." };
      if (status !== from) return { status, halt: null };
    } catch (error) {
      if (!isOutage(error) && !hasCode(error, Code.locked)) {
        const movedNothing = hasCode(error, Code.input, Code.refused) && !isIrrevocable(from);
        return { status: movedNothing ? "failed" : from, halt: describeError(error) };
      }
      onDelay(describeError(error));
    }
    await sleep(RETRY_MS);
  }
  return { status: from, halt: null };
}

function send({ kind, order, from, signal }: Step) {
  const { ref, memo, ...essentials } = order;
  const params = { ...essentials, wait: NEXT_STATUS[from] };
  return kind === "issue"
    ? call("page_issue", params, signal)
    : call("wallet_pay", { ...params, ref, memo }, signal);
}
