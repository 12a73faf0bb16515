import { UserRoundPlus } from "lucide-react";
import { useId } from "react";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { SelectField, TextField } from "../components/Field";
import type { LocalWallet, NamedOwners } from "../service/generated";

const KINDS = { single: "One owner", joint: "Joint account" };
const FEWEST = 2;

interface Props {
  wallets: LocalWallet[];
  /** None for an account with one owner. */
  owners: NamedOwners | undefined;
  onChange: (owners: NamedOwners | undefined) => void;
}

/** Leaves out the fields that were left empty. */
export function withoutBlanks(owners: NamedOwners | undefined): NamedOwners | undefined {
  return owners && { ...owners, accounts: owners.accounts.map((it) => it.trim()).filter(Boolean) };
}

/** Asks whether an account is joint, and then for its owners and its threshold. */
export function OwnerFields({ wallets, owners, onChange }: Props) {
  const listId = useId();
  const accounts = owners?.accounts ?? [];
  return (
    <>
      <Choice
        label="Kind of account"
        options={KINDS}
        value={owners ? "joint" : "single"}
        onChange={(kind) =>
          onChange(kind === "joint" ? { threshold: FEWEST, accounts: ["", ""] } : undefined)
        }
      />
      {owners && (
        <>
          {accounts.map((account, position) => (
            <TextField
              key={position}
              label={`Owner ${position + 1}`}
              optional={position >= FEWEST}
              list={listId}
              placeholder="A wallet's or a contact's name, or an address"
              value={account}
              onChange={(typed) =>
                onChange({ ...owners, accounts: accounts.with(position, typed) })
              }
            />
          ))}
          <datalist id={listId}>
            {wallets.map(({ name, joint }) => !joint && <option key={name} value={name} />)}
          </datalist>
          <Button
            variant="quiet"
            icon={UserRoundPlus}
            onClick={() => onChange({ ...owners, accounts: [...accounts, ""] })}
          >
            Add an owner
          </Button>
          <SelectField
            label="Approvals needed"
            hint="The owners and this number make the account's address, so every owner must enter the same."
            options={accounts.map((_, position) => String(position + 1)).slice(FEWEST - 1)}
            value={String(owners.threshold)}
            onChange={(threshold) => onChange({ ...owners, threshold: Number(threshold) })}
          />
        </>
      )}
    </>
  );
}
