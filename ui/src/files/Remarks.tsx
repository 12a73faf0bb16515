import { LongList } from "../components/LongList";
import { Notice } from "../components/Notice";
import { asSentence } from "../format/text";
import type { Remark } from "../service/generated";

interface Props {
  tone: "bad" | "warning";
  title: string;
  remarks: Remark[];
}

export function Remarks({ tone, title, remarks }: Props) {
  if (remarks.length === 0) return null;
  return (
    <Notice tone={tone} title={title}>
      <LongList items={remarks}>
        {({ line, message }) => (
          <>
            {line !== null && <strong>Line {line}: </strong>}
            {asSentence(message)}
          </>
        )}
      </LongList>
    </Notice>
  );
}
