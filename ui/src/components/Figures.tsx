import type { ReactNode } from "react";
import "./Figures.css";

/** A few headline numbers, side by side. */
export function Figures({ children }: { children: ReactNode }) {
  return <dl className="figures">{children}</dl>;
}

export function Figure(props: { label: string; note?: ReactNode; children: ReactNode }) {
  return (
    <div>
      <dt className="hint">{props.label}</dt>
      <dd className="figure-value">{props.children}</dd>
      {props.note && <dd className="hint">{props.note}</dd>}
    </div>
  );
}
