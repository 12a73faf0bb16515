import type { Status } from "../service/generated";
import "./Badge.css";

type Tone = "neutral" | "outlined" | "good" | "warning" | "bad";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: string }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const STATUSES: Record<Status, [Tone, string]> = {
  // No node has confirmed that it has it, which does not show that none has.
  unsent: ["warning", "May still be paid"],
  submitted: ["warning", "Sent"],
  paid: ["good", "Paid"],
  settled: ["good", "Settled"],
  failed: ["bad", "Failed"],
};

export function StatusBadge({ status }: { status: Status }) {
  const [tone, text] = STATUSES[status];
  return <Badge tone={tone}>{text}</Badge>;
}
