import type { Status } from "../service/methods";
import "./Badge.css";

type Tone = "neutral" | "good" | "warning" | "bad";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: string }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const STATUSES: Record<Status, [Tone, string]> = {
  unsent: ["neutral", "Not sent"],
  submitted: ["warning", "Sent"],
  paid: ["good", "Paid"],
  settled: ["good", "Settled"],
  failed: ["bad", "Failed"],
};

export function StatusBadge({ status }: { status: Status }) {
  const [tone, text] = STATUSES[status];
  return <Badge tone={tone}>{text}</Badge>;
}
