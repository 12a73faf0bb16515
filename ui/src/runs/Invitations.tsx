import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";
import { Notice } from "../components/Notice";
import { countOf } from "../format/numbers";
import { useInvitations } from "./useRuns";

/** Says that joint runs wait for an answer. Anyone can invite, so it quotes nothing of theirs. */
export function Invitations() {
  const [first, ...others] = useInvitations();
  if (!first) return null;
  return (
    <Notice
      tone="info"
      title={`You are invited to ${countOf(others.length + 1, "joint run")}`}
      action={
        others.length === 0 ? (
          <ButtonLink href={href("runs", first.id)}>See the invitation</ButtonLink>
        ) : (
          <ButtonLink href={href("programs")}>See the invitations</ButtonLink>
        )
      }
    >
      Nothing of yours is shared unless you join.
    </Notice>
  );
}
