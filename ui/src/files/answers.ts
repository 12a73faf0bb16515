// How a user's decisions become the answers that the service takes.

import type { Doubt, FileLine, FileReport, PaymentFile } from "../service/generated";

/** The user's answers to a file's questions. */
export type FileAnswers = Omit<PaymentFile, "payer" | "content" | "file_name" | "asset" | "direct">;

export type Decision = "pay" | "skip";

export function hasDoubt({ doubts }: FileLine, reason: Doubt["reason"]): boolean {
  return doubts.some((doubt) => doubt.reason === reason);
}

/** Whether a line repeats or resembles an earlier payment. */
export function recallsEarlier({ doubts }: FileLine): boolean {
  return doubts.some(({ reason }) => reason !== "name");
}

/** The user's own word comes first, since the report may be from before it. */
export function decisionOn(line: FileLine, answers: FileAnswers): Decision | null {
  if (answers.pay?.includes(line.place)) return "pay";
  if (answers.skip?.includes(line.place) || line.left_out) return "skip";
  return line.undecided ? null : "pay";
}

export function decide(answers: FileAnswers, lines: FileLine[], decision: Decision): FileAnswers {
  const places = new Set(lines.map(({ place }) => place));
  const others = (decided: string[] = []) => decided.filter((place) => !places.has(place));
  const undone = { ...answers, pay: others(answers.pay), skip: others(answers.skip) };
  return { ...undone, [decision]: [...undone[decision], ...places] };
}

/**
 * Pays one line again, which takes a run's name. A name alone would pay every earlier payment of
 * the list again, so the lines that the user has not chosen are left out.
 */
export function payLineAgain(
  answers: FileAnswers,
  { payments }: FileReport,
  line: FileLine,
  name: string,
): FileAnswers {
  const unchosen = payments.filter(
    (other) => other.repeated || (recallsEarlier(other) && decisionOn(other, answers) !== "pay"),
  );
  return { ...decide(decide(answers, unchosen, "skip"), [line], "pay"), again: name, rest: false };
}

/** The props of whatever asks the user about a file. */
export interface Asking {
  report: FileReport;
  answers: FileAnswers;
  onAnswers: (answers: FileAnswers) => void;
}

export function wasPaidBefore({ repeated, left_out, undecided }: FileLine): boolean {
  return repeated && !left_out && !undecided;
}
