import { countOf, formatNumber } from "../format/numbers";
import type { FileJob } from "../service/generated";

export const POLL_MS = 700;

export function isComplete({ running, paid, due }: FileJob): boolean {
  return !running && paid === due;
}

export function describeTally({ paid, due, paid_before, left_out }: FileJob): string {
  return [
    `${formatNumber(paid)} of ${countOf(due, "payment")} paid`,
    paid_before > 0 && `${formatNumber(paid_before)} of them before`,
    left_out > 0 && `${countOf(left_out, "line")} left out`,
  ]
    .filter(Boolean)
    .join(", ");
}
