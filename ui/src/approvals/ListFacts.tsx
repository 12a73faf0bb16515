import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { Fact, Facts } from "../components/Facts";
import { formatMoment } from "../format/time";
import { describeRhythm } from "../scheduled/wording";
import type { Address, ListDetails, Time } from "../service/generated";

/** Who prepared a list, who has answered it, and who sends it. */
export function ListFacts({ list }: { list: ListDetails }) {
  const { status, votes, senders, standing_order, lapses_at } = list;
  const isJoint = useSession().owners !== null;
  const rejections = votes.flatMap(({ owner, rejected_at }) =>
    rejected_at === null ? [] : <Act key={owner.address} by={owner.address} at={rejected_at} />,
  );
  return (
    <Facts>
      {standing_order && (
        <Fact label="Standing order">
          {describeRhythm(standing_order)}
          <p className="hint">
            {isJoint
              ? "An approval covers only the days listed here."
              : "An approval also covers its later days, which are not listed here."}
          </p>
        </Fact>
      )}
      <Fact label="Prepared by">
        <Act by={list.preparer.address} at={list.prepared_at} />
      </Fact>
      <Fact label="Approvals">
        {list.approvals} of {list.threshold}
        {votes.map(
          ({ owner, approved_at, rejected_at }) =>
            approved_at !== null &&
            rejected_at === null && <Act key={owner.address} by={owner.address} at={approved_at} />,
        )}
      </Fact>
      {rejections.length > 0 && <Fact label="Rejected by">{rejections}</Fact>}
      <Fact label="Sent by">
        {senders.length === 0 && (isJoint ? "Any owner who approves it" : "This wallet")}
        {senders.map(({ address }) => (
          <div key={address}>
            <Party address={address} />
          </div>
        ))}
      </Fact>
      {status === "waiting" && lapses_at !== null && (
        <Fact label="Approve before">{formatMoment(lapses_at)}</Fact>
      )}
    </Facts>
  );
}

function Act({ by, at }: { by: Address; at: Time }) {
  return (
    <div>
      <Party address={by} /> <span className="hint unbroken">{formatMoment(at)}</span>
    </div>
  );
}
