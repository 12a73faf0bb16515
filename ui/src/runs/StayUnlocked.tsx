import { Notice } from "../components/Notice";

export function StayUnlocked() {
  return (
    <Notice tone="info" title="Keep this wallet unlocked">
      The run goes on only while <code>tacit ui</code> runs with this wallet unlocked, though you
      can close the tab. If you lock it, the run resumes at the next unlock.
    </Notice>
  );
}
