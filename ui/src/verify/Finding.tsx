import { Party } from "../app/Party";
import { Badge } from "../components/Badge";
import { Card } from "../components/Card";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { Notice } from "../components/Notice";
import { formatNumber } from "../format/numbers";
import { formatMoment } from "../format/time";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { Evidence } from "../service/generated";

/** What a file that passed its check proves. */
export function Finding({ evidence }: { evidence: Evidence }) {
  const isReceipt = evidence.kind === "receipt";
  const parties = isReceipt
    ? { From: evidence.sender, To: evidence.recipient }
    : { Account: evidence.owner };

  return (
    <Card
      step
      title={isReceipt ? "This receipt is genuine" : "This proof of funds is genuine"}
      description={
        isReceipt
          ? "This payment was made, and is final."
          : `At the time below, the account could spend ${evidence.exact ? "exactly" : "at least"} this much.`
      }
      actions={<Badge tone="good">Verified</Badge>}
    >
      <Money large amount={evidence.amount} asset={evidence.asset} />
      <Facts>
        {Object.entries(parties).map(([label, address]: [string, string]) => (
          <Fact key={label} label={label}>
            <Party inFull address={address} />
          </Fact>
        ))}
        {isReceipt && <PaymentNotes payment={evidence} />}
        <Fact label="Time">{formatMoment(evidence.time)}</Fact>
        <Fact label="Block">{formatNumber(evidence.block)}</Fact>
      </Facts>
      {isReceipt && !evidence.proven && (
        <Notice tone="warning" title="The amount rests on the word of its two parties">
          This is one line of a cycle. The network proved only the sum of the lines between them.
        </Notice>
      )}
      {!isReceipt && (
        <Notice tone={evidence.current ? "info" : "warning"} title="A proof reserves nothing">
          {evidence.current
            ? "The account has made no payment since, but it can at any time."
            : "The account has been used since, and may hold less now."}
          {evidence.exact &&
            evidence.has_inbox &&
            " It had also received money that is not counted."}
        </Notice>
      )}
    </Card>
  );
}
