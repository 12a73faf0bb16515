import { useState } from "react";
import { LongList } from "../components/LongList";
import type { FileLine } from "../service/generated";
import { decide, decisionOn, hasDoubt, payLineAgain, type Asking, type Decision } from "./answers";
import { DoubtfulLine } from "./DoubtfulLine";
import { RunNameDialog } from "./RunNameDialog";

/** The lines that need the user's word, whether or not they have it yet. */
export function DoubtfulLines({ report, answers, onAnswers }: Asking) {
  const [naming, setNaming] = useState<FileLine | null>(null);
  const lines = report.payments.filter(({ doubts }) => doubts.length > 0);
  if (lines.length === 0) return null;

  function onDecide(line: FileLine, decision: Decision) {
    const needsName = decision === "pay" && hasDoubt(line, "same") && answers.again === undefined;
    if (needsName) setNaming(line);
    else onAnswers(decide(answers, [line], decision));
  }

  return (
    <>
      <LongList label="Lines to decide" className="stack" items={lines}>
        {(line) => (
          <DoubtfulLine
            line={line}
            decision={decisionOn(line, answers)}
            onDecide={(decision) => onDecide(line, decision)}
          />
        )}
      </LongList>
      {naming && (
        <RunNameDialog
          title="Pay this line again?"
          onNamed={(name) => onAnswers(payLineAgain(answers, report, naming, name))}
          onClose={() => setNaming(null)}
        >
          Other lines that may have been paid before stay out until you choose to pay them.
        </RunNameDialog>
      )}
    </>
  );
}
