import { useQueryClient } from "@tanstack/react-query";
import { Confirmation } from "../components/Confirmation";
import type { Governor, OpenMotion } from "../service/generated";
import { reread, useAction } from "../service/queries";
import { MotionTerms } from "./MotionTerms";

export interface Ballot {
  motion: OpenMotion;
  approve: boolean;
}

interface Props {
  ballot: Ballot;
  governor: Governor;
  onVoted: (outcome: string) => void;
  onClose: () => void;
}

export function VoteDialog({ ballot: { motion, approve }, governor, onVoted, onClose }: Props) {
  const client = useQueryClient();
  const vote = useAction("page_vote", {
    async onSuccess(outcome) {
      await reread(client, "page_motions");
      onVoted(outcome);
    },
  });
  const params = { governor: governor.address, motion: motion.motion, approve };
  return (
    <Confirmation
      title={`Vote ${approve ? "for" : "against"} motion ${motion.motion}?`}
      verb="Vote"
      action={vote}
      onConfirm={() => vote.mutate(params)}
      onClose={onClose}
    >
      <MotionTerms {...motion} />
      <p className="muted">If your vote decides the motion, it cannot be changed.</p>
    </Confirmation>
  );
}
