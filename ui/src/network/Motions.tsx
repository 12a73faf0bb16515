import { Vote } from "lucide-react";
import { useState } from "react";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { Motion } from "./Motion";
import { useMotions } from "./useMotions";
import { VoteDialog, type Ballot } from "./VoteDialog";

/** The members' open motions, on which a governor can vote. It needs no registered account. */
export function Motions() {
  const query = useMotions();
  const [ballot, setBallot] = useState<Ballot | null>(null);
  const [outcome, setOutcome] = useState("");
  const governor = query.data?.governor ?? null;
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
      <div role="status">{outcome && <Notice tone="info">{outcome}</Notice>}</div>
      <Loaded query={query} what="the motions">
        {({ open }) =>
          open.length === 0 ? (
            <Empty icon={Vote} title="The members have nothing to vote on" />
          ) : (
            open.map((motion) => (
              <Motion
                key={motion.motion}
                {...{ motion, governor }}
                onVote={(approve) => setBallot({ motion, approve })}
              />
            ))
          )
        }
      </Loaded>
      {ballot && governor && (
        <VoteDialog
          {...{ ballot, governor }}
          onVoted={setOutcome}
          onClose={() => setBallot(null)}
        />
      )}
    </Card>
  );
}
