import { FileUp, SearchX, Send, Trash2, UserRoundPlus, UsersRound } from "lucide-react";
import { useState } from "react";
import { chooseAsset, useBalances } from "../app/useBalances";
import { useNameOf } from "../app/useNameOf";
import { href } from "../browser/route";
import { useDebounced } from "../browser/useDebounced";
import { Avatar } from "../components/Avatar";
import { Button, ButtonLink } from "../components/Button";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { SearchField } from "../components/Field";
import { Loaded } from "../components/Loaded";
import { UserText } from "../components/UserText";
import { inGroupsOfFour } from "../format/text";
import type { Contact } from "../service/generated";
import { AddContactDialog } from "./AddContactDialog";
import "./Contacts.css";
import { ImportContacts } from "./ImportContacts";
import { RemoveContactDialog } from "./RemoveContactDialog";
import { useContacts } from "./useContacts";

export function Contacts() {
  const [typed, setTyped] = useState("");
  const [adding, setAdding] = useState(false);
  const [importing, setImporting] = useState(false);
  // After an import, the focus has nowhere to return to but the title.
  const [isBack, setIsBack] = useState(false);
  const search = useDebounced(typed.trim());
  const query = useContacts(search);

  function endImport() {
    setImporting(false);
    setIsBack(true);
  }

  if (importing) return <ImportContacts onClose={endImport} />;
  return (
    <Card
      title="Contacts"
      step={isBack}
      actions={
        <>
          <Button icon={FileUp} onClick={() => setImporting(true)}>
            Import contacts
          </Button>
          <Button icon={UserRoundPlus} onClick={() => setAdding(true)}>
            Add a contact
          </Button>
        </>
      }
    >
      <SearchField label="Search contacts" value={typed} onChange={setTyped} />
      <Loaded query={query} what="your contacts">
        {(contacts) =>
          contacts.length > 0 ? (
            <ul>
              {contacts.map((contact) => (
                <ContactRow key={contact.name} contact={contact} />
              ))}
            </ul>
          ) : search ? (
            <Empty icon={SearchX} title="No contact matches your search" />
          ) : (
            <Empty icon={UsersRound} title="No contacts yet">
              Save an address once, and pay it by name from then on.
            </Empty>
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
          Show more contacts
        </Button>
      )}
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
