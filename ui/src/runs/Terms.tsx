import { Card } from "../components/Card";
import { Notice } from "../components/Notice";
import { asSentence } from "../format/text";
import type { JointTerms, ProgramRole } from "../service/generated";

interface Props {
  terms: JointTerms;
  /** This account's role. Without one, every role is shown. */
  role?: ProgramRole;
}

/** What a party agrees to, in the service's words. */
export function Terms({ terms: { roles, owed, cautions }, role }: Props) {
  return (
    <Card title={role ? "What you reveal and learn" : "What each role reveals and learns"}>
      {(role ? [role] : roles).map(({ name, brings, learns, others_learn }) => (
        <div key={name} className="stack tight">
          <h3>As {name}</h3>
          <Sentences sentences={[brings, ...learns, ...others_learn]} />
        </div>
      ))}
      {owed !== null && (
        <Notice tone="info" title="The result is owed">
          {asSentence(owed)}
        </Notice>
      )}
      <Notice tone="warning" title="What no program can rule out">
        <Sentences sentences={cautions} />
      </Notice>
    </Card>
  );
}

function Sentences({ sentences }: { sentences: string[] }) {
  return (
    <ul className="bullets">
      {sentences.map((sentence, position) => (
        <li key={position}>{asSentence(sentence)}</li>
      ))}
    </ul>
  );
}
