import type { ProgramRole } from "../service/generated";

/** A role's places in a proposal, but for the one that the proposer takes. */
export interface Places {
  /** What is typed for each. */
  accounts: string[];
  required: number;
  canAdd: boolean;
}

export function placesOf(role: ProgramRole, isOwn: boolean, typed: string[]): Places {
  const taken = isOwn ? 1 : 0;
  const required = role.least_parties - taken;
  const most = role.most_parties - taken;
  const length = Math.min(most, Math.max(required, typed.length));
  const accounts = Array.from({ length }, (_, position) => typed[position] ?? "");
  return { accounts, required, canAdd: length < most };
}
