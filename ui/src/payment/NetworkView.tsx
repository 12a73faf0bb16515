import { CloudOff } from "lucide-react";
import { useBalances } from "../app/useBalances";
import { Abbreviated } from "../components/Abbreviated";
import { Card } from "../components/Card";
import { Empty } from "../components/Empty";
import { Fact, Facts } from "../components/Facts";
import { Loaded } from "../components/Loaded";
import { Money } from "../components/Money";
import { formatNumber } from "../format/numbers";
import { isIrrevocable } from "../format/status";
import { formatMoment } from "../format/time";
import type { Payment, PublicView } from "../service/generated";
import { useRead } from "../service/queries";
import { CircleFacts } from "./CircleFacts";
import { Sealed } from "./Sealed";
import { useLookupId } from "./useLookupId";

export function NetworkView({ payment }: { payment: Payment }) {
  const id = useLookupId(payment);
  const isOnChain = isIrrevocable(payment.status);
  const query = useRead("page_public_view", { id }, { enabled: isOnChain, staleTime: Infinity });
  return (
    <Card title="What the network sees" description="This is its record, as any node has it.">
      {isOnChain ? (
        <Loaded query={query} what="the network's record">
          {(view) => <PublicRecord view={view} />}
        </Loaded>
      ) : (
        <Empty icon={CloudOff} title="The network has no final record of it" />
      )}
    </Card>
  );
}

function PublicRecord({ view }: { view: PublicView }) {
  const { asset, sealed, public_amount, recipients } = view;
  const hasAuditor = useBalances().data?.some((each) => each.asset === asset && each.auditor);
  const identifiers = {
    // The network has no record of a cycle's single lines.
    ...(view.cycle === null && { ID: view.chain_id }),
    "Block hash": view.block_hash,
    ...(sealed && { "Fingerprint of the amount": sealed.commitment }),
  };
  return (
    <>
      {public_amount !== null && <Money large amount={public_amount} asset={asset} />}
      {sealed && (
        <div className="stack tight">
          <Sealed label="Amount" {...sealed.ciphertext} />
          <Sealed label="Reference and memo" {...sealed.memo} />
        </div>
      )}
      <Facts>
        <Fact label="Asset">{asset}</Fact>
        <Fact label="Time">{formatMoment(view.time)}</Fact>
        <Fact label="Block">{formatNumber(view.block)}</Fact>
        <Fact label="From">
          <Abbreviated>{view.sender}</Abbreviated>
        </Fact>
        <CircleFacts payment={view} />
        <Fact label={recipients.length > 1 ? "Possible payees" : "To"}>
          {recipients.map((address) => (
            <div key={address}>
              <Abbreviated>{address}</Abbreviated>
            </div>
          ))}
        </Fact>
        {Object.entries(identifiers).map(([label, identifier]) => (
          <Fact key={label} label={label}>
            <Abbreviated>{identifier}</Abbreviated>
          </Fact>
        ))}
      </Facts>
      {view.circle !== null && <p className="hint">{whatIsHidden(view)}</p>}
      <p className="hint">
        {sealed
          ? `Only the sender${hasAuditor ? `, the payee and the auditor of ${asset}` : " and the payee"} can read what is encrypted.`
          : "The amount of this kind of payment is public."}
      </p>
    </>
  );
}

/** Why the accounts and the ciphertext that are shown do not tell whom a circle's member paid. */
function whatIsHidden({ recipients, cycle }: PublicView): string {
  if (cycle !== null) {
    return "In a cycle the sender posts one encrypted sum for every other participant, even if it owes nothing. The network cannot tell whom it owed, or in how many lines.";
  }
  return recipients.length > 1
    ? "Every one of these accounts got an encrypted amount like this one, with its own ID. The network cannot tell which of those amounts are zero."
    : "The circle had no other account that could be paid, so the network can tell the payee.";
}
