import type { RunReport, RunStatus } from "../service/generated";

/** With `stopped`, the run is open, but this wallet needs its user to go on. */
export type Stage = RunStatus | "stopped";

export function stageOf({ run: { status }, progress, stopped }: RunReport): Stage {
  if (status === "done" || status === "failed") return status;
  if (stopped) return "stopped";
  // The wallet notes the user's answer a moment after the service has started on it.
  return progress === null ? status : "running";
}
