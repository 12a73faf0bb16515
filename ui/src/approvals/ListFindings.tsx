import { Party } from "../app/Party";
import { Notice } from "../components/Notice";
import { countOf } from "../format/numbers";
import { asSentence } from "../format/text";
import type { ListDetails } from "../service/generated";

/** What an owner must know of a waiting list before approving it. */
export function ListFindings({ list }: { list: ListDetails }) {
  const { status, fault, question, replaces, dropped, unbound_delegates } = list;
  if (status !== "waiting") return null;
  const droppedPayees = new Set(dropped.map(({ address }) => address)).size;
  return (
    <>
      {fault !== null && (
        <Notice tone="bad" title="This list cannot be approved">
          {asSentence(fault)}
        </Notice>
      )}
      {question !== null && (
        <Notice tone="warning" title="It may pay something twice">
          {asSentence(question)}
        </Notice>
      )}
      {replaces.length > 0 && (
        <Notice
          tone="info"
          title={`It replaces ${countOf(replaces.length, "payment")}, shown below`}
        />
      )}
      {droppedPayees > 0 && (
        <Notice
          tone="info"
          title={`It drops ${countOf(droppedPayees, "payee")} of the last list like it, shown below`}
        />
      )}
      {unbound_delegates.length > 0 && (
        <Notice tone="warning" title="These delegates can pay from the account with no approval">
          <ul>
            {unbound_delegates.map(({ address }) => (
              <li key={address}>
                <Party address={address} />
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
