import { useState } from "react";
import { Button } from "../components/Button";
import { TextField } from "../components/Field";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import type { NewWallet } from "../service/generated";
import { SetupPage } from "./SetupPage";
import { useStoreWallet, type WayProps } from "./ways";

const WORDS_ASKED = 3;

interface Props extends Pick<WayProps, "onStored"> {
  wallet: Omit<NewWallet, "phrase">;
  words: string[];
  onBack: () => void;
}

/** The wallet is stored only once the user has shown that they could restore it. */
export function ConfirmPhrase({ wallet, words, onStored, onBack }: Props) {
  const [positions] = useState(() => choosePositions(words.length));
  const [answers, setAnswers] = useState<Record<number, string>>({});
  const [wrong, setWrong] = useState<number[]>([]);
  const store = useStoreWallet(onStored);

  function submit() {
    const mistakes = positions.filter((at) => answers[at]?.trim().toLowerCase() !== words[at]);
    setWrong(mistakes);
    if (mistakes.length === 0) store.mutate({ ...wallet, phrase: words.join(" ") });
  }

  return (
    <SetupPage title="Confirm your phrase" description="Enter these words from your paper.">
      <Form onSubmit={submit}>
        {positions.map((at) => (
          <TextField
            key={at}
            label={`Word ${at + 1}`}
            problem={wrong.includes(at) ? `This is not word ${at + 1}.` : undefined}
            value={answers[at] ?? ""}
            onChange={(answer) => setAnswers({ ...answers, [at]: answer })}
          />
        ))}
        <ErrorNotice error={store.error} />
        <div className="row">
          <Button submit variant="primary" busy={store.isPending}>
            Create wallet
          </Button>
          <Button onClick={onBack}>Show the phrase again</Button>
        </div>
      </Form>
    </SetupPage>
  );
}

/** One from each part of the phrase, so that a copy which stops short is caught. */
function choosePositions(length: number): number[] {
  const span = Math.floor(length / WORDS_ASKED);
  return Array.from({ length: WORDS_ASKED }, (_, part) =>
    Math.floor((part + Math.random()) * span),
  );
}
