import { Badge } from "../components/Badge";
import type { ListSummary } from "../service/generated";

const STATUSES = {
  waiting: ["outlined", "Waiting"],
  approved: ["good", "Approved"],
  finished: ["good", "Finished"],
  rejected: ["bad", "Rejected"],
  withdrawn: ["neutral", "Withdrawn"],
  lapsed: ["bad", "Lapsed"],
} as const;

export function ListBadge({ list: { status, can_approve } }: { list: ListSummary }) {
  const [tone, text] = can_approve ? (["warning", "Waits for you"] as const) : STATUSES[status];
  return <Badge tone={tone}>{text}</Badge>;
}
