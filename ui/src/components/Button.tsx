import type { LucideIcon } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import "./Button.css";
import { Spinner } from "./Spinner";

interface Look {
  variant?: "primary" | "secondary" | "quiet";
  icon?: LucideIcon;
  /** Names a button whose text alone would not, such as one of many that say "Remove". */
  label?: string;
  children?: ReactNode;
}

interface ButtonProps extends Look {
  submit?: boolean;
  busy?: boolean;
  onClick?: () => void;
}

export function Button(props: ButtonProps) {
  const { variant = "secondary", icon: Icon, label, submit, busy, onClick, children } = props;

  function handleClick(event: MouseEvent) {
    // The second click of a double click can land on the next step's button, and must not count.
    if (busy || event.detail > 1) event.preventDefault();
    else onClick?.();
  }

  return (
    <button
      type={submit ? "submit" : "button"}
      className={`button ${variant}`}
      aria-label={label}
      // Unlike `disabled`, this lets the button keep the focus.
      aria-disabled={busy}
      onClick={handleClick}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink(props: Look & { href: string }) {
  const { variant = "secondary", icon: Icon, label, href, children } = props;
  return (
    <a className={`button ${variant}`} href={href} aria-label={label}>
      {Icon && <Icon />}
      {children}
    </a>
  );
}
