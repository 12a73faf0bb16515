import type { FileLine } from "../service/methods";

/** A tab stores only a few megabytes. */
export const MOST_LINES_FOLLOWED = 2_000;

/** A file that the service is paying. The tab stores it, so that a reload goes on following it. */
export interface FileRun {
  job: string;
  fileName: string;
  lines: FileLine[];
}
