import { Party } from "../app/Party";
import { useSession } from "../app/session";
import "../components/Choice.css";
import type { Address } from "../service/generated";

interface Props {
  members: Address[];
  without: Address[];
  onChange: (without: Address[]) => void;
}

/** Which of the other members take part. */
export function ParticipantChoice({ members, without, onChange }: Props) {
  const { wallet } = useSession();
  const others = members.filter((member) => member !== wallet.address);
  const toggled = (member: Address) =>
    without.includes(member) ? without.filter((other) => other !== member) : [...without, member];

  return (
    <div className="stack tight">
      <fieldset className="choice">
        <legend>Who else takes part</legend>
        <div className="choice-options">
          {others.map((member) => (
            <label key={member}>
              <input
                type="checkbox"
                checked={!without.includes(member)}
                onChange={() => onChange(toggled(member))}
              />
              <Party address={member} />
            </label>
          ))}
        </div>
      </fieldset>
      <p className="hint">All participants must leave out the same members.</p>
    </div>
  );
}
