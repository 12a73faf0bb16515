import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { Button } from "./Button";
import "./Dialog.css";
import { FocusedHeading } from "./FocusedHeading";

interface Props {
  title: string;
  /** Opens on its title, so that a key held down from the step before presses nothing. */
  step?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A modal dialog, which is open for as long as it is rendered. */
export function Dialog({ title, step, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it before it is removed gives the focus back to whatever opened it.
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={ref} className="dialog card" aria-labelledby={titleId} onCancel={onClose}>
      <div className="stack">
        {step ? (
          <FocusedHeading level={2} id={titleId}>
            {title}
          </FocusedHeading>
        ) : (
          <h2 id={titleId}>{title}</h2>
        )}
        {children}
      </div>
      <Button variant="quiet" icon={X} label="Close" onClick={onClose} />
    </dialog>
  );
}
