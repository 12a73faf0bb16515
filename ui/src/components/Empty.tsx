import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import "./Empty.css";

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: Props) {
  return (
    <div className="empty stack tight centered">
      <span className="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}
