import { AccountField } from "../app/AccountField";
import { useSession } from "../app/session";

export function sendersOf(typed: string): string[] {
  return typed.trim() ? [typed.trim()] : [];
}

/** Asks whose wallet is to send a joint account's list. */
export function SenderField(props: { value: string; onChange: (value: string) => void }) {
  if (useSession().owners === null) return null;
  return (
    <AccountField
      label="Sender"
      optional
      hint="Whose running wallet makes the approved payments. By default, that of any owner who approved."
      {...props}
    />
  );
}
