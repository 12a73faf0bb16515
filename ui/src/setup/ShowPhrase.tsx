import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { SetupPage } from "./SetupPage";
import "./ShowPhrase.css";

interface Props {
  words: string[];
  isJoint: boolean;
  onDone: () => void;
  onCancel: () => void;
}

export function ShowPhrase({ words, isJoint, onDone, onCancel }: Props) {
  return (
    <SetupPage
      title="Write down your recovery phrase"
      description={`If you lose this computer or your passphrase, these ${words.length} words are the only way back to your money.`}
    >
      {/* A browser's translator would change the words, and send them to another host. */}
      <ol className="phrase" aria-label="Recovery phrase" translate="no">
        {words.map((word, position) => (
          <li key={position}>{word}</li>
        ))}
      </ol>
      <Notice tone="warning">
        {isJoint
          ? "Write the owners and the number of approvals down with these words, and give all of that to each owner. Anyone who has it can read the account."
          : "Anyone who has these words can spend your money. Keep them on paper, in a safe place."}
      </Notice>
      <div className="row">
        <Button variant="primary" onClick={onDone}>
          I have written them down
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </SetupPage>
  );
}
