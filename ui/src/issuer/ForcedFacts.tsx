import { Party } from "../app/Party";
import { Fact, Facts } from "../components/Facts";
import { Money } from "../components/Money";
import { UserText } from "../components/UserText";
import type { ForcedTransfer } from "../service/generated";

export function ForcedAmount({ transfer: { amount, asset } }: { transfer: ForcedTransfer }) {
  return amount === null ? "Unreadable" : <Money amount={amount} asset={asset} />;
}

/** An order in full, for whoever must decide on it. */
export function ForcedFacts({ transfer }: { transfer: ForcedTransfer }) {
  return (
    <Facts>
      <Fact label="From">
        <Party inFull address={transfer.owner} />
      </Fact>
      <Fact label="To">
        <Party inFull address={transfer.payee} />
      </Fact>
      <Fact label="Amount">
        <ForcedAmount transfer={transfer} />
      </Fact>
      <Fact label="Reason">
        <UserText>{transfer.reason}</UserText>
      </Fact>
    </Facts>
  );
}
