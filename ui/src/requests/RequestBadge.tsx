import { Badge } from "../components/Badge";
import type { RequestStatus } from "../service/generated";
import { STATUS_NAMES } from "./wording";

const TONES = { open: "neutral", part_paid: "warning", overdue: "bad", paid: "good" } as const;

export function RequestBadge({ status }: { status: RequestStatus }) {
  return <Badge tone={TONES[status]}>{STATUS_NAMES[status]}</Badge>;
}
