import type { HistoryQuery } from "../service/generated";
import { formatDate } from "./days";

export type Filter = Pick<HistoryQuery, "from" | "to" | "direction" | "party">;

export const DIRECTIONS = { in: "Money in", out: "Money out" };

/** A filter in words. It is empty for one that lets everything pass. */
export function describeFilter({ from, to, direction, party }: Filter): string {
  const parts = [
    party && `with ${party}`,
    from && `from ${formatDate(from)}`,
    to && `up to ${formatDate(to)}`,
  ].filter(Boolean);
  if (!direction && parts.length === 0) return "";
  return [direction ? DIRECTIONS[direction] : "Payments", ...parts].join(" ");
}
