import { useId } from "react";
import { TextField } from "../components/Field";
import { abbreviate } from "../format/text";
import { useSession } from "./session";
import { useKnownParties } from "./useKnownParties";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Takes a name or an address, and suggests the names that this computer knows. */
export function AccountField(props: Props) {
  const listId = useId();
  const { wallet } = useSession();
  const others = useKnownParties().filter(({ address }) => address !== wallet.address);
  return (
    <>
      <TextField {...props} list={listId} placeholder="A contact's name, or an address" />
      <datalist id={listId}>
        {others.map(({ name, address }, position) => (
          <option key={position} value={name} label={abbreviate(address)} />
        ))}
      </datalist>
    </>
  );
}
