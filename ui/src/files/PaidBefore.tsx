import { useState } from "react";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { countOf, formatNumber } from "../format/numbers";
import { wasPaidBefore, type Asking } from "./answers";
import { RunNameDialog } from "./RunNameDialog";

/** Says that paying a file would carry on from where an earlier attempt got to. */
export function PaidBefore({ report: { payments, problems, run }, answers, onAnswers }: Asking) {
  const [naming, setNaming] = useState(false);
  const paid = payments.filter(wasPaidBefore).length;
  if (paid === 0 && !run.retry) return null;
  const isAllPaid = problems.length === 0 && paid === payments.length;
  const { accept_names, assume_new } = answers;

  return (
    <>
      <Notice
        tone={isAllPaid ? "good" : "info"}
        title={
          isAllPaid
            ? "Everything in this file has been paid"
            : run.retry
              ? "This list was started before"
              : "Some lines were paid before"
        }
        action={
          run.retry && paid > 0 && <Button onClick={() => setNaming(true)}>Pay it again…</Button>
        }
      >
        {run.retry && run.name !== null && (
          <>
            It is the run named “<UserText>{run.name}</UserText>”.{" "}
          </>
        )}
        {isAllPaid
          ? "Each line shows when."
          : `Paid so far: ${formatNumber(paid)} of ${countOf(payments.length, "payment")}. What is paid is not paid again.`}
      </Notice>
      {naming && (
        <RunNameDialog
          title="Pay this list again?"
          onNamed={(again) => onAnswers({ again, accept_names, assume_new })}
          onClose={() => setNaming(false)}
        >
          A new run pays every line once more, except those with an ID of their own.
        </RunNameDialog>
      )}
    </>
  );
}
