import type { RequestStatus } from "../service/generated";

export const STATUS_NAMES: Record<RequestStatus, string> = {
  open: "Open",
  part_paid: "Part paid",
  overdue: "Overdue",
  paid: "Paid",
};

// A due day is no moment, so the browser's time zone must not move it.
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

export function formatDue(due: string): string {
  const date = new Date(due);
  return Number.isNaN(date.getTime()) ? due : day.format(date);
}
