import { useId } from "react";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { UserText } from "../components/UserText";
import { formatNumber } from "../format/numbers";
import type { Governor, OpenMotion } from "../service/generated";
import { MotionTerms } from "./MotionTerms";

interface Props {
  motion: OpenMotion;
  governor: Governor | null;
  onVote: (approve: boolean) => void;
}

export function Motion({ motion, governor, onVote }: Props) {
  const { proposer, ayes, nays, needed, last_block } = motion;
  const titleId = useId();
  const [isFor, isAgainst] = [ayes, nays].map((side) =>
    side.some((it) => it === governor?.address),
  );
  return (
    <article className="stack" aria-labelledby={titleId}>
      <h3 id={titleId}>Motion {motion.motion}</h3>
      <MotionTerms {...motion} />
      <Facts>
        <Fact label="Proposed by">
          <UserText>{proposer}</UserText>
        </Fact>
        <Fact label="Votes">
          {ayes.length} of the {needed} needed, and {nays.length} against
        </Fact>
        <Fact label="Open until">Block {formatNumber(last_block)}</Fact>
        {governor && (
          <Fact label="Your vote">{isFor ? "For" : isAgainst ? "Against" : "None yet"}</Fact>
        )}
      </Facts>
      {governor && (
        <div className="row">
          {!isFor && <Button onClick={() => onVote(true)}>Vote for</Button>}
          {!isAgainst && <Button onClick={() => onVote(false)}>Vote against</Button>}
        </div>
      )}
    </article>
  );
}
