import { useState } from "react";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { countOf } from "../format/numbers";
import { asSentence } from "../format/text";
import { decide, hasDoubt, recallsEarlier, type Asking } from "./answers";
import { RunNameDialog } from "./RunNameDialog";

/** A file's open questions, each with the answers that settle all of its lines at once. */
export function Questions({ report, answers, onAnswers }: Asking) {
  const [naming, setNaming] = useState(false);
  const undecided = report.payments.filter((line) => line.undecided);
  const isNamed = answers.again !== undefined;
  // A run's name answers all of these but the IDs that cannot be checked.
  const recalling = undecided.filter((line) =>
    isNamed ? hasDoubt(line, "unchecked") : recallsEarlier(line),
  );
  const misnamed = answers.accept_names ? [] : undecided.filter((line) => hasDoubt(line, "name"));
  const leaveOut = () =>
    onAnswers(isNamed ? decide(answers, recalling, "skip") : { ...answers, rest: true });

  return (
    <>
      {report.unseen !== null && (
        <Notice
          tone="warning"
          title="Your wallet cannot tell whether this file was paid before"
          action={
            <Button onClick={() => onAnswers({ ...answers, assume_new: true })}>
              It was not paid before
            </Button>
          }
        >
          {asSentence(report.unseen)}
        </Notice>
      )}
      {recalling.length > 0 && (
        <Notice
          tone="warning"
          title={`${countOf(recalling.length, "line")} may have been paid before`}
          action={
            <>
              <Button onClick={leaveOut}>Leave them out</Button>
              {recalling.some((line) => !hasDoubt(line, "unchecked")) && (
                <Button onClick={() => setNaming(true)}>Pay them too…</Button>
              )}
            </>
          }
        >
          Nothing is paid until you decide, here for all of them or below for each.
        </Notice>
      )}
      {misnamed.length > 0 && (
        <Notice
          tone="warning"
          title={`The name on ${countOf(misnamed.length, "line")} is not that of the IBAN's contact`}
          action={
            <Button onClick={() => onAnswers({ ...answers, accept_names: true })}>
              Accept these names
            </Button>
          }
        >
          The IBAN decides who is paid. Compare the names below before you accept them.
        </Notice>
      )}
      {naming && (
        <RunNameDialog
          title="Pay these lines too?"
          onNamed={(again) => onAnswers({ ...answers, again, rest: false })}
          onClose={() => setNaming(false)}
        >
          They are paid as new payments, on top of the earlier ones.
        </RunNameDialog>
      )}
    </>
  );
}
