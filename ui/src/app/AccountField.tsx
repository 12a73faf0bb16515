import { useId } from "react";
import { TextField } from "../components/Field";
import { abbreviate } from "../format/text";
import { useRead } from "../service/queries";
import { useSession } from "./session";

interface Props {
  label: string;
  optional?: boolean;
  autoFocus?: boolean;
  value: string;
  onChange: (value: string) => void;
}

/** Takes a name or an address, and suggests the names that this computer knows. */
export function AccountField(props: Props) {
  const listId = useId();
  const { wallet, wallets } = useSession();
  const contacts = useRead("wallet_contacts", {}).data ?? [];
  const others = [...contacts, ...wallets].filter(({ address }) => address !== wallet.address);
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
