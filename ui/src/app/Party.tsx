import { Abbreviated } from "../components/Abbreviated";
import { UserText } from "../components/UserText";
import type { Address } from "../service/generated";
import { useNameOf } from "./useNameOf";

interface Props {
  address: Address;
  /** Spells the address out, where a decision rests on it: a lookalike can match both its ends. */
  inFull?: boolean;
}

/** An account, by its name if it has one here. */
export function Party({ address, inFull }: Props) {
  const name = useNameOf(address);
  if (inFull) {
    return (
      <>
        {name && (
          <div>
            <UserText>{name}</UserText>
          </div>
        )}
        <code className="hint">{address}</code>
      </>
    );
  }
  if (name === undefined) return <Abbreviated>{address}</Abbreviated>;
  return (
    <span title={address}>
      <UserText>{name}</UserText>
    </span>
  );
}
