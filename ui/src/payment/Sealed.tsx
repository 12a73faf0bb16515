import { LockKeyhole } from "lucide-react";
import { formatBytes } from "../format/numbers";
import "./Sealed.css";

/** The first bytes of something encrypted, as the chain holds them. */
export function Sealed({ label, bytes, start }: { label: string; bytes: number; start: string }) {
  return (
    <figure className="sealed">
      <figcaption className="row">
        <LockKeyhole />
        <strong>{label}</strong>
        <span className="hint">Encrypted, {formatBytes(bytes)}</span>
      </figcaption>
      <code className="truncated hint">{start}…</code>
    </figure>
  );
}
