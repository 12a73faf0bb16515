import { abbreviate } from "../format/text";

/** Both ends of an address or a hash, on one line. */
export function Abbreviated({ children }: { children: string }) {
  return (
    <code className="unbroken" title={children}>
      {abbreviate(children)}
    </code>
  );
}
