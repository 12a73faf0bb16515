import { Send, Trash2, UserRoundPlus, UsersRound } from "lucide-react";
import { useState } from "react";
import { chooseAsset, useBalances } from "../app/useBalances";
import { useNameOf } from "../app/useNameOf";
import { href } from "../browser/route";
import { Avatar } from "../components/Avatar";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { UserText } from "../components/UserText";
import { inGroupsOfFour } from "../format/text";
import type { Contact } from "../service/generated";
import { useRead } from "../service/queries";
import { AddContactDialog } from "./AddContactDialog";
import "./Contacts.css";
import { RemoveContactDialog } from "./RemoveContactDialog";

export function Contacts() {
  const query = useRead("wallet_contacts", {});
  const [adding, setAdding] = useState(false);
  return (
    <Card
      title="Contacts"
      actions={
        <Button icon={UserRoundPlus} onClick={() => setAdding(true)}>
          Add a contact
        </Button>
      }
    >
      <Loaded query={query} what="your contacts">
        {(contacts) =>
          contacts.length === 0 ? (
            <Empty icon={UsersRound} title="No contacts yet">
              Save an address once, and pay it by name from then on.
            </Empty>
          ) : (
            <ul>
              {contacts.map((contact) => (
                <ContactRow key={contact.name} contact={contact} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <AddContactDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

function ContactRow({ contact: { name, address, iban } }: { contact: Contact }) {
  const [removing, setRemoving] = useState(false);
  const shownAs = useNameOf(address) ?? name;
  const usual = chooseAsset(useBalances().data ?? []);
  return (
    <li className="contact">
      <Avatar name={name} />
      <div className="contact-text">
        <strong>
          <UserText>{name}</UserText>
        </strong>
        {shownAs !== name && (
          <span className="hint">
            Payments show this account as <UserText>{shownAs}</UserText>
          </span>
        )}
        <code className="hint">{address}</code>
        {iban !== null && <span className="hint">IBAN {inGroupsOfFour(iban)}</span>}
      </div>
      {usual && (
        <ButtonLink
          variant="quiet"
          icon={Send}
          label={`Pay ${name}`}
          href={href("pay", "send", usual.asset, name)}
        />
      )}
      <Button
        variant="quiet"
        icon={Trash2}
        label={`Remove ${name}`}
        onClick={() => setRemoving(true)}
      />
      {removing && <RemoveContactDialog name={name} onClose={() => setRemoving(false)} />}
    </li>
  );
}
