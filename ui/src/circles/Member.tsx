import { Party } from "../app/Party";
import { useSession } from "../app/session";
import type { Address } from "../service/generated";

/** An account in a circle, marked if it is this wallet's. */
export function Member({ address }: { address: Address }) {
  const { wallet } = useSession();
  return (
    <>
      <Party address={address} />
      {address === wallet.address && <span className="hint"> (you)</span>}
    </>
  );
}

/** Several of them, within a sentence. */
export function Members({ addresses }: { addresses: Address[] }) {
  return addresses.map((address, position) => (
    <span key={address}>
      {position > 0 && (position === addresses.length - 1 ? " and " : ", ")}
      <Member address={address} />
    </span>
  ));
}
