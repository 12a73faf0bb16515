import { Figure, Figures } from "../components/Figures";
import { Money } from "../components/Money";
import { Notice } from "../components/Notice";
import { formatNumber } from "../format/numbers";
import { formatMoment } from "../format/time";
import type { AuditedBalances } from "../service/generated";

export function Conservation({ audit }: { audit: AuditedBalances }) {
  const { asset, conserved, block, time } = audit;
  const sums = {
    "In confidential accounts": audit.total,
    "In public balances": audit.public,
    Supply: audit.supply,
  };
  return (
    <>
      <Notice
        tone={conserved ? "good" : "bad"}
        title={conserved ? "All money is accounted for" : "The money does not add up"}
      >
        At block {formatNumber(block)}, from {formatMoment(time)}, the balances{" "}
        {conserved ? "add up to" : "differ from"} the supply.
        {!conserved && (
          <>
            {" "}
            Run <code>tacit audit replay</code> to look for the first wrong block.
          </>
        )}
      </Notice>
      <Figures>
        {Object.entries(sums).map(([label, amount]) => (
          <Figure key={label} label={label}>
            <Money amount={amount} asset={asset} />
          </Figure>
        ))}
      </Figures>
    </>
  );
}
