import type { Upload } from "../browser/files";
import type { FileAnswers } from "../files/answers";
import type { Address, Circle, Cycle } from "../service/generated";

/** What the user means to enter a cycle with. It outlasts a cycle that fails, for the next one. */
export interface Plan {
  upload: Upload | null;
  answers: FileAnswers;
  /** Members who are not to take part. */
  without: Address[];
}

export const BLANK_PLAN: Plan = { upload: null, answers: {}, without: [] };

/** Whom to leave out after `cycle` failed, or null if it makes no sense to go again without them. */
export function withoutMissing({ members }: Circle, cycle: Cycle, own: Address): Address[] | null {
  const { participants, missing } = cycle;
  const staying = participants.map(({ address }) => address).filter((it) => !missing.includes(it));
  if (missing.length === 0 || missing.includes(own) || staying.length < 2) return null;
  return members.filter((member) => !staying.includes(member));
}
