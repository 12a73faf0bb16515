import { href } from "../browser/route";
import { Button, ButtonLink } from "../components/Button";
import type { ScheduledPayment } from "../service/generated";
import type { RowAction } from "./useRowDialog";

interface Props {
  line: ScheduledPayment;
  /** Completes each button's name. */
  name: string;
  canCancel: boolean;
  cancelVerb?: string;
  onAsk: (action: RowAction) => void;
}

export function RowActions({ line, name, canCancel, cancelVerb = "Cancel", onAsk }: Props) {
  // It may be a change that waits. Cancelling by its ID would also cancel what it is to replace.
  if (line.status === "waiting") {
    return (
      <ButtonLink variant="quiet" label={`Review ${name}`} href={href("approvals", line.list)}>
        Review
      </ButtonLink>
    );
  }
  return (
    <span className="unbroken">
      {line.status !== "unknown" && (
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
