import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNotice } from "./Notice";

interface Props {
  title: string;
  /** The text of the button that goes ahead. */
  verb: string;
  /** The text of the button that goes back, where "Cancel" would be ambiguous. */
  backVerb?: string;
  /** The call that going ahead makes, if the dialog waits for one. */
  action?: { isPending: boolean; error: Error | null };
  /** Holds the button back while something that the user must read first is loading. */
  isLoading?: boolean;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before an action. Cancelling comes first, so that a key held down confirms nothing. */
export function Confirmation(props: Props) {
  const {
    title,
    verb,
    backVerb = "Cancel",
    action,
    isLoading = false,
    onConfirm,
    onClose,
    children,
  } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <ErrorNotice error={action?.error ?? null} />
      <div className="row end">
        <Button onClick={onClose}>{action?.isPending ? "Close" : backVerb}</Button>
        <Button variant="primary" busy={isLoading || action?.isPending} onClick={onConfirm}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
