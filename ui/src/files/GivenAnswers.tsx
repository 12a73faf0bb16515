import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import type { Asking } from "./answers";

/** Recalls the answers that no single line shows, and takes all answers back. */
export function GivenAnswers({ answers, onAnswers }: Omit<Asking, "report">) {
  if (Object.keys(answers).length === 0) return null;
  return (
    <Notice
      tone="info"
      title="This check follows your answers"
      action={<Button onClick={() => onAnswers({})}>Undo my answers</Button>}
    >
      {answers.again !== undefined && (
        <p>
          You named this run “<UserText>{answers.again}</UserText>”.
        </p>
      )}
      {answers.assume_new && <p>You said that it was not paid before.</p>}
      They hold for this file only.
    </Notice>
  );
}
