import { countOf, formatNumber } from "../format/numbers";
import type { FileJob } from "../service/generated";

export const POLL_MS = 700;

/** Whether each line is paid, or else is in a list and not held up there. */
export function isComplete({ running, error, paid, listed, due }: FileJob): boolean {
  return !running && paid + (error === null ? listed : 0) === due;
}

export function describeTally({ paid, due, paid_before, listed, left_out }: FileJob): string {
  return [
    `${formatNumber(paid)} of ${countOf(due, "payment")} paid`,
    paid_before > 0 && `${formatNumber(paid_before)} of them before`,
    listed > 0 && `${formatNumber(listed)} listed to be paid later`,
    left_out > 0 && `${countOf(left_out, "line")} left out`,
  ]
    .filter(Boolean)
    .join(", ");
}
