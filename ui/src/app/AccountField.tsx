import { keepPreviousData } from "@tanstack/react-query";
import { useId } from "react";
import { useDebounced } from "../browser/useDebounced";
import { TextField } from "../components/Field";
import { abbreviate } from "../format/text";
import { useRead } from "../service/queries";
import { useSession } from "./session";

const MOST_SUGGESTIONS = 20;

interface Props {
  label: string;
  optional?: boolean;
  hint?: string;
  autoFocus?: boolean;
  value: string;
  onChange: (value: string) => void;
}

/** Takes a name or an address, and suggests the names that this computer knows. */
export function AccountField(props: Props) {
  const listId = useId();
  const { wallet, wallets } = useSession();
  const search = useDebounced(props.value.trim());
  const { data: contacts = [] } = useRead(
    "wallet_contacts",
    { search, limit: MOST_SUGGESTIONS },
    { placeholderData: keepPreviousData },
  );
  const others = [...contacts, ...wallets].filter(({ address }) => address !== wallet.address);
  return (
    <>
      <TextField {...props} list={listId} placeholder="A contact, or an address" />
      <datalist id={listId}>
        {others.map(({ name, address }, position) => (
          <option key={position} value={name} label={abbreviate(address)} />
        ))}
      </datalist>
    </>
  );
}
