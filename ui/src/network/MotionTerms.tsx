import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import { asSentence } from "../format/text";
import type { OpenMotion } from "../service/generated";

/** What a motion would do, and the risks that it would add. */
export function MotionTerms({ proposal, risks }: OpenMotion) {
  return (
    <>
      <p>
        <UserText>{asSentence(proposal ?? "a change that this wallet cannot describe")}</UserText>
      </p>
      {risks.map((risk) => (
        <Notice key={risk} tone="warning">
          <UserText>{asSentence(`afterwards, ${risk}`)}</UserText>
        </Notice>
      ))}
    </>
  );
}
