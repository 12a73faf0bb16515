import { Notice } from "../components/Notice";
import { asSentence } from "../format/text";

/** Says, in the service's words, who will be able to see a payee. */
export function Visibility({ sentences }: { sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <div aria-live="polite">
      <Notice tone="info" title="Who can see the payee">
        {sentences.map((sentence) => (
          <p key={sentence}>{asSentence(sentence)}</p>
        ))}
      </Notice>
    </div>
  );
}
