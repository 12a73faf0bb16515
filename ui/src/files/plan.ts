import { countOf, formatNumber } from "../format/numbers";
import { isIrrevocable } from "../format/status";
import type { FileLine } from "../service/generated";

/** What going ahead with a file does, in the words of its button and its dialog. */
export interface Plan {
  action: string;
  question: string;
  verb: string;
  caution: string;
  makesList: boolean;
}

const PAYING = "Payments cannot be taken back. Only their payees can return them.";

const SCHEDULING = {
  verb: "Schedule",
  suffix: "",
  caution:
    "A scheduled payment is made on its day, if this wallet is running and unlocked. Until then you can change or cancel it.",
};

const SUBMITTING = {
  verb: "Submit",
  suffix: " for approval",
  caution: "What you submit waits under Approvals, and is paid only once it is approved there.",
};

/** Null if every line is paid, left out or in a list already. */
export function planOf(lines: FileLine[], needsApprovals: boolean): Plan | null {
  const open = lines.filter((it) => !it.left_out && !isIrrevocable(it.status) && it.list === null);
  if (open.length === 0) return null;
  const later = open.filter((it) => it.for_list).length;
  const now = open.length - later;
  if (later === 0) {
    const payments = countOf(now, "payment");
    const [action, question] = [`Pay ${payments}`, `Make ${payments}?`];
    return { action, question, verb: "Pay now", caution: PAYING, makesList: false };
  }

  const { verb, suffix, caution } = needsApprovals ? SUBMITTING : SCHEDULING;
  const both = `Pay ${formatNumber(now)} now and ${verb.toLowerCase()} ${formatNumber(later)}`;
  const action = (now > 0 ? both : `${verb} ${countOf(later, "payment")}`) + suffix;
  return {
    action,
    question: `${action}?`,
    verb: now > 0 ? `Pay and ${verb.toLowerCase()}` : verb,
    caution: now > 0 ? `${PAYING} ${caution}` : caution,
    makesList: true,
  };
}
