import { Figure, Figures } from "../components/Figures";
import { Money } from "../components/Money";
import { formatMoney } from "../format/amount";
import { countOf, formatNumber } from "../format/numbers";
import type { FileReport } from "../service/generated";

export function countUnpaid({ totals }: FileReport): number {
  return totals.reduce((count, total) => count + total.unpaid_payments, 0);
}

export function FileTotals({ totals }: Pick<FileReport, "totals">) {
  if (totals.length === 0) return null;
  return (
    <Figures>
      {totals.map(({ asset, payments, total, unpaid_payments, unpaid }) => (
        <Figure
          key={asset}
          label={`To pay in ${asset}`}
          note={
            unpaid_payments === payments
              ? countOf(payments, "payment")
              : `${formatNumber(unpaid_payments)} of ${countOf(payments, "payment")}; the file's total is ${formatMoney(total, asset)}`
          }
        >
          <Money amount={unpaid} asset={asset} />
        </Figure>
      ))}
    </Figures>
  );
}
