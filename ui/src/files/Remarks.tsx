import { useState } from "react";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { formatNumber } from "../format/numbers";
import { asSentence } from "../format/text";
import type { Remark } from "../service/methods";

const SHOWN_AT_ONCE = 20;

interface Props {
  tone: "bad" | "warning";
  title: string;
  remarks: Remark[];
}

export function Remarks({ tone, title, remarks }: Props) {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  if (remarks.length === 0) return null;
  return (
    <Notice tone={tone} title={title}>
      <ul>
        {remarks.slice(0, shown).map(({ line, message }, position) => (
          <li key={position}>
            {line !== null && <strong>Line {line}: </strong>}
            {asSentence(message)}
          </li>
        ))}
      </ul>
      {remarks.length > shown && (
        <Button variant="quiet" onClick={() => setShown(2 * shown)}>
          Show more ({formatNumber(remarks.length - shown)} left)
        </Button>
      )}
    </Notice>
  );
}
