import { useState, type ReactNode } from "react";
import { formatNumber } from "../format/numbers";
import { Button } from "./Button";

const SHOWN_AT_FIRST = 20;

interface Props<T> {
  label?: string;
  className?: string;
  items: T[];
  children: (item: T) => ReactNode;
}

/** A list that shows its first items, and more when it is asked to. */
export function LongList<T>({ label, className, items, children }: Props<T>) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  return (
    <>
      <ul aria-label={label} className={className}>
        {items.slice(0, shown).map((item, position) => (
          <li key={position}>{children(item)}</li>
        ))}
      </ul>
      {items.length > shown && (
        <Button variant="quiet" onClick={() => setShown(2 * shown)}>
          Show more ({formatNumber(items.length - shown)} left)
        </Button>
      )}
    </>
  );
}
