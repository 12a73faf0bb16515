import { Party } from "../app/Party";
import { Card } from "../components/Card";
import type { Owners } from "../service/generated";

export function OwnersCard({ owners: { threshold, accounts } }: { owners: Owners }) {
  return (
    <Card
      title="Owners"
      description={`The account acts once ${threshold} of these ${accounts.length} have approved.`}
    >
      <ul className="stack tight">
        {accounts.map((address) => (
          <li key={address}>
            <Party inFull address={address} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
