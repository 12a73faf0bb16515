import { Party } from "../app/Party";
import { useSession } from "../app/session";
import { Confirmation } from "../components/Confirmation";
import { UserText } from "../components/UserText";
import type { Circle } from "../service/generated";
import { useCircleChange } from "./useCircles";

export function JoinCircleDialog({ circle, onClose }: { circle: Circle; onClose: () => void }) {
  const { name, asset, members } = circle;
  const { wallet } = useSession();
  const join = useCircleChange("page_join_circle", onClose);
  return (
    <Confirmation
      title="Join this circle?"
      verb="Join"
      action={join}
      onConfirm={() => join.mutate({ circle: name, members })}
      onClose={onClose}
    >
      <p>
        Once all members have agreed, your {asset} payments to these accounts can go through{" "}
        <UserText>{name}</UserText>. Each member knows whether it was paid, so members who compare
        notes can narrow down your payee.
      </p>
      <ul className="stack tight" aria-label="The other members">
        {members
          .filter((address) => address !== wallet.address)
          .map((address) => (
            <li key={address}>
              <Party inFull address={address} />
            </li>
          ))}
      </ul>
    </Confirmation>
  );
}
