import { Vote } from "lucide-react";
import { useState } from "react";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Outcome } from "../components/Outcome";
import { UserText } from "../components/UserText";
import { Motion } from "./Motion";
import { useMotions } from "./useMotions";
import { VoteDialog, type Ballot } from "./VoteDialog";

/** The members' open motions, on which a governor can vote. It needs no registered account. */
export function Motions() {
  const query = useMotions();
  const [ballot, setBallot] = useState<Ballot | null>(null);
  const [outcome, setOutcome] = useState<string | null>(null);
  const governor = query.data?.governor ?? null;

  function ask(chosen: Ballot) {
    setOutcome(null);
    setBallot(chosen);
  }

  function finish(news: string) {
    setBallot(null);
    setOutcome(news);
  }

  return (
    <Card
      title="Open motions"
      description={
        governor && (
          <>
            You vote for <UserText>{governor.member}</UserText>.
          </>
        )
      }
    >
      <Outcome>{outcome}</Outcome>
      <Loaded query={query} what="the motions">
        {({ open }) =>
          open.length === 0 ? (
            <Empty icon={Vote} title="The members have nothing to vote on" />
          ) : (
            open.map((motion) => (
              <Motion
                key={motion.motion}
                {...{ motion, governor }}
                onVote={(approve) => ask({ motion, approve })}
              />
            ))
          )
        }
      </Loaded>
      {ballot && governor && (
        <VoteDialog {...{ ballot, governor }} onVoted={finish} onClose={() => setBallot(null)} />
      )}
    </Card>
  );
}
