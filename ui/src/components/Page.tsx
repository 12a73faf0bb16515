import { useLayoutEffect, type ReactNode } from "react";
import { FocusedHeading } from "./FocusedHeading";

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, description, actions, children }: Props) {
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, []);
  return (
    <div className="stack">
      <title>{`${title} · Tacit`}</title>
      <div className="row spread">
        <div className="stack tight">
          <FocusedHeading level={1}>{title}</FocusedHeading>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}
