import { Notice } from "../components/Notice";
import { describeFreeze } from "../format/freeze";
import type { Balance } from "../service/generated";

/** What an asset's issuer has done to this account. */
export function Restrictions({ balance }: { balance: Balance }) {
  const { asset, sending_frozen, receiving_frozen, under_order, unapproved } = balance;
  return (
    <>
      {(sending_frozen || receiving_frozen) && (
        <Notice tone="warning" title={`The issuer of ${asset} has frozen this account`}>
          It {describeFreeze(balance)}.
        </Notice>
      )}
      {unapproved && (
        <Notice tone="warning" title={`The issuer of ${asset} has not approved this account`}>
          Nobody can pay it in {asset}. That does not stop you from spending what you hold.
        </Notice>
      )}
      {under_order && (
        <Notice tone="warning" title={`The issuer of ${asset} has ordered a forced transfer`}>
          You cannot pay from this account until that is carried out or cancelled.
        </Notice>
      )}
    </>
  );
}
