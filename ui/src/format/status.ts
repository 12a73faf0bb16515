import type { Status } from "../service/generated";

/** Only these count as paid. */
export function isIrrevocable(status: Status): boolean {
  return status === "paid" || status === "settled";
}

/** Whether a payment is neither paid nor failed, and so may still be paid. */
export function isUnresolved(status: Status): boolean {
  return status === "unsent" || status === "submitted";
}
