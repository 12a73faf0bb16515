import { LongList } from "../components/LongList";
import { Notice } from "../components/Notice";
import { UserText } from "../components/UserText";
import type { Contact } from "../service/generated";

/** A wallet that was just put on this computer, and has yet to be unlocked. */
export interface Stored {
  name: string;
  /** A backup's contacts whose names mean other accounts here. */
  leftOut?: Contact[];
}

export function StoredNotice({ name, leftOut = [] }: Stored) {
  return (
    <>
      <Notice tone="good">The wallet {name} is now on this computer.</Notice>
      {leftOut.length > 0 && (
        <Notice
          tone="warning"
          title="These contacts are left out, since their names are taken here"
        >
          <LongList className="bullets" items={leftOut}>
            {(contact) => (
              <>
                <UserText>{contact.name}</UserText> <code>{contact.address}</code>
              </>
            )}
          </LongList>
        </Notice>
      )}
    </>
  );
}
