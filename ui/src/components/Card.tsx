import { useId, type ReactNode } from "react";
import "./Card.css";
import { FocusedHeading } from "./FocusedHeading";

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** Takes the focus when it appears, as the next step of a task. */
  step?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, step, className = "", children }: Props) {
  const titleId = useId();
  return (
    <section className={`card stack ${className}`} aria-labelledby={titleId}>
      <div className="row spread">
        <div className="card-title stack tight">
          {step ? (
            <FocusedHeading level={2} id={titleId}>
              {title}
            </FocusedHeading>
          ) : (
            <h2 id={titleId}>{title}</h2>
          )}
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
