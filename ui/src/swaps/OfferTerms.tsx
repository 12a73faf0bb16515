import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { formatNumber } from "../format/numbers";
import { formatAge } from "../format/time";
import { PaymentNotes } from "../payment/PaymentNotes";
import type { CheckedOffer } from "../service/generated";

/** An offer, from this wallet's side. */
export function OfferTerms({ swap, seconds_left }: CheckedOffer) {
  const { proposer, acceptor, ref, expiry, status } = swap;
  const isOwn = proposer.address === useSession().wallet.address;
  const [own, other] = isOwn ? [proposer, acceptor] : [acceptor, proposer];
  return (
    <Facts>
      <Fact label="You give">
        <Money amount={own.amount} asset={own.asset} />
      </Fact>
      <Fact label="You get">
        <Money amount={other.amount} asset={other.asset} />
      </Fact>
      <Fact label="Other party">
        <Party inFull address={other.address} />
      </Fact>
      <PaymentNotes payment={{ ref, memo: "" }} />
      {status === "open" && (
        <Fact label="Open until">
          Block {formatNumber(expiry)}, in about {formatAge(seconds_left)}
        </Fact>
      )}
    </Facts>
  );
}
