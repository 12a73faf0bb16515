import { useEffect, useRef } from "react";
import { Notice } from "./Notice";

/** Says what a dialog has done. It takes the focus, since the dialog's button may be gone. */
export function Outcome({ children }: { children: string | null }) {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => notice.current?.focus(), [children]);
  return (
    children !== null && (
      <div ref={notice} tabIndex={-1}>
        <Notice tone="info">{children}</Notice>
      </div>
    )
  );
}
