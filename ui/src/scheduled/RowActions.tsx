import { Button } from "../components/Button";
import type { RowAction } from "./useRowDialog";

interface Props {
  /** Completes each button's name. */
  name: string;
  canChange: boolean;
  canCancel: boolean;
  cancelVerb: string;
  onAsk: (action: RowAction) => void;
}

export function RowActions({ name, canChange, canCancel, cancelVerb, onAsk }: Props) {
  return (
    <span className="unbroken">
      {canChange && (
        <Button variant="quiet" label={`Change ${name}`} onClick={() => onAsk("change")}>
          Change
        </Button>
      )}
      {canCancel && (
        <Button variant="quiet" label={`${cancelVerb} ${name}`} onClick={() => onAsk("cancel")}>
          {cancelVerb}
        </Button>
      )}
    </span>
  );
}
