import { UserRoundPlus } from "lucide-react";
import { AccountField } from "../app/AccountField";
import { Button } from "../components/Button";
import type { ProgramRole } from "../service/generated";
import type { Places } from "./places";

interface Props {
  role: ProgramRole;
  /** Whether the proposer takes its first place. */
  isOwn: boolean;
  places: Places;
  onChange: (accounts: string[]) => void;
}

/** Names the parties that take one role. */
export function RoleFields({
  role,
  isOwn,
  places: { accounts, required, canAdd },
  onChange,
}: Props) {
  const { name, least_parties: least, most_parties: most } = role;
  const title = name.charAt(0).toUpperCase() + name.slice(1);
  return (
    <>
      {most > 1 && (
        <p className="muted">
          The role {name} takes {least === most ? least : `${least} to ${most}`} parties
          {isOwn && ", and you are the first"}.
        </p>
      )}
      {accounts.map((account, position) => (
        <AccountField
          key={position}
          label={most > 1 ? `${title} ${position + (isOwn ? 2 : 1)}` : title}
          optional={position >= required}
          // The button that added it may be gone.
          autoFocus={position >= required && account === ""}
          value={account}
          onChange={(typed) => onChange(accounts.with(position, typed))}
        />
      ))}
      {canAdd && (
        <Button variant="quiet" icon={UserRoundPlus} onClick={() => onChange([...accounts, ""])}>
          Add another {name}
        </Button>
      )}
    </>
  );
}
