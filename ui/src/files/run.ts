import type { FileLine, PaymentFile } from "../service/methods";

/** A tab stores only a few megabytes. */
export const MOST_LINES_FOLLOWED = 2_000;

export type FileOptions = Omit<PaymentFile, "content">;

/** A file that the service is paying. The tab stores it, so that a reload goes on following it. */
export interface FileRun {
  job: string;
  fileName: string;
  options: FileOptions;
  lines: FileLine[];
}
