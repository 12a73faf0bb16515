import { countOf } from "../format/numbers";
import type { Asking } from "./answers";
import { DoubtfulLines } from "./DoubtfulLines";
import { FileTotals } from "./FileTotals";
import { GivenAnswers } from "./GivenAnswers";
import { PaidBefore } from "./PaidBefore";
import { Questions } from "./Questions";
import { Remarks } from "./Remarks";

/** What the check of a file found: its problems, its questions and its totals. */
export function FileFindings(asking: Asking) {
  const { report, answers, onAnswers } = asking;
  const faults = report.problems.filter(({ question }) => !question);
  return (
    <>
      <Remarks
        tone="bad"
        title={`${countOf(faults.length, "problem")} to mend before anything is paid`}
        remarks={faults}
      />
      <Remarks tone="warning" title="Worth a look" remarks={report.warnings} />
      <PaidBefore {...asking} />
      <Questions {...asking} />
      <DoubtfulLines {...asking} />
      <GivenAnswers {...{ answers, onAnswers }} />
      <FileTotals totals={report.totals} />
    </>
  );
}
