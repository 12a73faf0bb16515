import { href } from "../browser/route";
import { StatusBadge } from "../components/Badge";
import { Choice } from "../components/Choice";
import { Money } from "../components/Money";
import { UserText } from "../components/UserText";
import { notesOf } from "../format/payment";
import { asSentence } from "../format/text";
import { formatMoment } from "../format/time";
import type { Doubt, FileLine } from "../service/generated";
import { hasDoubt, type Decision } from "./answers";
import "./DoubtfulLine.css";
import { Payee } from "./Payee";

const ONLY_SKIP = { skip: "Leave it out" };
const SKIP_OR_PAY = { ...ONLY_SKIP, pay: "Pay it" };

interface Props {
  line: FileLine;
  decision: Decision | null;
  onDecide: (decision: Decision) => void;
}

/** A line beside the earlier payments that it recalls, and the user's decision on it. */
export function DoubtfulLine({ line, decision, onDecide }: Props) {
  const { amount, asset, doubts } = line;
  return (
    <div className="doubtful-line stack">
      <div className="columns small">
        <div>
          <p className="hint">Line {line.line}</p>
          <Payee line={line} />
          <Terms amount={amount} asset={asset} notes={notesOf(line)} />
        </div>
        {doubts.map(
          ({ earlier }, position) => earlier && <Earlier key={position} {...{ earlier, asset }} />,
        )}
      </div>
      <p className="muted">{doubts.map(({ message }) => asSentence(message)).join(" ")}</p>
      <Choice
        label={`What to do with line ${line.line}`}
        options={hasDoubt(line, "unchecked") ? ONLY_SKIP : SKIP_OR_PAY}
        value={decision}
        onChange={onDecide}
      />
    </div>
  );
}

function Earlier({ earlier, asset }: { earlier: NonNullable<Doubt["earlier"]>; asset: string }) {
  const { id, amount, status, time } = earlier;
  return (
    <div>
      <p className="hint">Earlier payment</p>
      <a href={href("payment", id)}>{formatMoment(time)}</a> <StatusBadge status={status} />
      <Terms amount={amount} asset={asset} notes={notesOf(earlier)} />
    </div>
  );
}

function Terms({ amount, asset, notes }: { amount: string; asset: string; notes: string }) {
  return (
    <>
      <p>
        <Money {...{ amount, asset }} />
      </p>
      <p className="hint">
        <UserText>{notes}</UserText>
      </p>
    </>
  );
}
