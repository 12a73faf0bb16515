import { Notice } from "../components/Notice";
import type { NodeState } from "../service/generated";

/** Warns that finality or settlement has stopped. */
export function Stalls({ stalls }: Pick<NodeState, "stalls">) {
  return stalls.map(({ kind, title, message }) => (
    <Notice key={kind} tone="warning" title={title}>
      {/* Its age changes with each poll, which a screen reader must not read out again. */}
      <span aria-live="off">{message}</span>
    </Notice>
  ));
}
