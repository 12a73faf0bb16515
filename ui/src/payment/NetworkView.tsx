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
  const { asset, sealed, public_amount } = view;
  const hasAuditor = useBalances().data?.some((each) => each.asset === asset && each.auditor);
  const identifiers = {
    From: view.sender,
    To: view.recipient,
    ID: view.chain_id,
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
        {Object.entries(identifiers).map(([label, identifier]) => (
          <Fact key={label} label={label}>
            <Abbreviated>{identifier}</Abbreviated>
          </Fact>
        ))}
      </Facts>
      <p className="hint">
        {sealed
          ? `Only the sender${hasAuditor ? `, the payee and the auditor of ${asset}` : " and the payee"} can read what is encrypted.`
          : "The amount of this kind of payment is public."}
      </p>
    </>
  );
}
