import { formatNumber } from "../format/numbers";
import { Button } from "./Button";

export const PAGE_SIZE = 100;

interface Props {
  /** What is paged, such as "Payments". */
  noun: string;
  offset: number;
  count: number;
  onOffset: (offset: number) => void;
}

/** The pages go round, so that neither button vanishes under the keyboard's focus. */
export function Pager({ noun, offset, count, onOffset }: Props) {
  // A list can shrink under its reader, and leave them past its end.
  if (offset > 0 && offset >= count) {
    return <Button onClick={() => onOffset(0)}>Back to the first page</Button>;
  }
  if (count <= PAGE_SIZE) return null;
  const span = Math.ceil(count / PAGE_SIZE) * PAGE_SIZE;
  const turn = (rows: number) => onOffset((offset + rows + span) % span);
  const last = Math.min(offset + PAGE_SIZE, count);
  return (
    <div className="row">
      <Button onClick={() => turn(-PAGE_SIZE)}>Previous</Button>
      <Button onClick={() => turn(PAGE_SIZE)}>Next</Button>
      <span className="hint" role="status">
        {noun} {formatNumber(offset + 1)} to {formatNumber(last)} of {formatNumber(count)}
      </span>
    </div>
  );
}
