import { Figure, Figures } from "../components/Figures";
import { Money } from "../components/Money";
import { formatMoney } from "../format/amount";
import { countOf, formatNumber } from "../format/numbers";
import type { ListDetails, ListSum } from "../service/generated";

/** A list's sums and, while it waits, how much of it is new. */
export function ListTotals({ list: { totals, novelty, status } }: { list: ListDetails }) {
  if (totals.length === 0) return null;
  return (
    <Figures>
      {totals.map((sum) => (
        <Figure key={sum.asset} label={`Total in ${sum.asset}`} note={describeSum(sum)}>
          <Money amount={sum.total} asset={sum.asset} />
        </Figure>
      ))}
      {status === "waiting" && (
        <>
          <Figure label="New payees" note="Not paid before">
            {formatNumber(novelty.new_payees)}
          </Figure>
          <Figure label="Changed amounts" note="Since their last payment">
            {formatNumber(novelty.changed)}
          </Figure>
        </>
      )}
    </Figures>
  );
}

function describeSum({ asset, payments, open_payments, open }: ListSum): string {
  const all = countOf(payments, "payment");
  if (open_payments === 0 || open_payments === payments) return all;
  return `${all}; ${formatMoney(open, asset)} in ${formatNumber(open_payments)} still to pay`;
}
