import { isIrrevocable } from "../format/status";
import type { Progress } from "./order";

/** Where an order stands, as the user is told. Up to `cancelling`, it may still be paid. */
export type Stage =
  | "sending"
  | "delayed"
  | "stopped"
  | "proposed"
  | "listed"
  | "asking"
  | "cancelling"
  | "cancelled"
  | "failed"
  | "paid"
  | "paidBefore"
  | "paidAnyway";

export function stageOf(progress: Progress, online: boolean): Stage {
  const { status, task, reason, paidBefore, proposal, list } = progress;
  if (status === "failed") return task === "cancel" ? "cancelled" : "failed";
  if (isIrrevocable(status)) {
    if (task === "cancel") return "paidAnyway";
    return paidBefore ? "paidBefore" : "paid";
  }
  switch (task) {
    case "send":
      return online && reason === null ? "sending" : "delayed";
    case "watch":
      if (list !== undefined) return "listed";
      return proposal ? "proposed" : "stopped";
    case "ask":
      return "asking";
    case "cancel":
      return "cancelling";
  }
}
