import { useState } from "react";
import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { Button } from "../components/Button";
import { Confirmation } from "../components/Confirmation";
import { Notice } from "../components/Notice";
import type { RowsFile } from "../programs/RowsInput";
import type { JointRun } from "../service/generated";
import { StayUnlocked } from "./StayUnlocked";
import { useRunAnswer } from "./useRuns";

interface Props {
  run: JointRun;
  file?: RowsFile;
  children: string;
}

/** Joins a run, once the user has seen who else is in it. */
export function JoinButton({ run: { id, parties }, file, children }: Props) {
  const party = useSession().wallet.address;
  const [asking, setAsking] = useState(false);
  const join = useRunAnswer("page_join_run");
  const others = parties.filter(({ address }) => address !== party);
  const onClose = () => setAsking(false);
  const agree = () =>
    join.mutate({ party, id, content: null, headings: {}, ...file }, { onSuccess: onClose });
  return (
    <>
      <Button variant="primary" onClick={() => setAsking(true)}>
        {children}
      </Button>
      {asking && (
        <Confirmation
          title="Join this run?"
          verb="Agree and join"
          action={join}
          onConfirm={agree}
          onClose={onClose}
        >
          <p>
            By joining, you agree to reveal what this page describes. These are the other parties:
          </p>
          <ul className="stack tight" aria-label="The other parties">
            {others.map(({ role, address }) => (
              <li key={address}>
                <div className="hint">As {role}</div>
                <Party inFull address={address} />
              </li>
            ))}
          </ul>
          {others.some(({ name }) => name === null) && (
            <Notice tone="warning" title="Not every party is among your contacts">
              Anyone can invite you. Compare each address with the one that its owner gave you.
            </Notice>
          )}
          <StayUnlocked />
        </Confirmation>
      )}
    </>
  );
}
