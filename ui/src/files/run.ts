import { isIrrevocable } from "../format/status";
import type { FileLine, FileReport, Status } from "../service/generated";

/** A tab stores only a few megabytes. */
const MOST_LINES_FOLLOWED = 2_000;

/** A file that the service is paying. The tab stores it, so that a reload goes on following it. */
export interface FileRun {
  job: string;
  fileName: string;
  /** The one that was chosen for lines that name none. */
  asset: string | undefined;
  direct: boolean;
  name: string | null;
  lines: FileLine[];
  /** The positions of the lines that are left out, whose statuses are not this run's. */
  leftOut: number[];
  paidBefore: number;
}

export function newRun(
  start: Pick<FileRun, "job" | "fileName" | "asset" | "direct">,
  { payments, run }: FileReport,
): FileRun {
  return {
    ...start,
    name: run.name,
    lines: payments.slice(0, MOST_LINES_FOLLOWED).map((line) => ({ ...line, doubts: [] })),
    leftOut: payments.flatMap((line, position) => (line.left_out ? [position] : [])),
    paidBefore: payments.filter(wasPaidBefore).length,
  };
}

export function wasPaidBefore({ repeated, left_out, undecided }: FileLine): boolean {
  return repeated && !left_out && !undecided;
}

/** How many lines the run is to pay, and how many of those are paid. */
export function tally(run: FileRun, statuses: Status[]): { due: number; paid: number } {
  const leftOut = new Set(run.leftOut);
  const due = statuses.filter((_, position) => !leftOut.has(position));
  return { due: due.length, paid: due.filter(isIrrevocable).length };
}
