import { UserText } from "../components/UserText";
import type { FileLine } from "../service/generated";

/** The account that a line pays, by its name here, and by the file's if that is another. */
export function Payee({ line: { contact, payee } }: { line: FileLine }) {
  return (
    <>
      <UserText>{contact ?? payee}</UserText>
      {contact !== null && contact.toLowerCase() !== payee.toLowerCase() && (
        <p className="hint">
          In the file: <UserText>{payee}</UserText>
        </p>
      )}
    </>
  );
}
