import { formatAmount } from "../format/amount";
import type { Amount, Payment } from "../service/generated";
import "./Money.css";

const SIGNS = { in: "+", out: "−" };

interface Props {
  amount: Amount;
  asset: string;
  direction?: Payment["direction"];
  large?: boolean;
}

export function Money({ amount, asset, direction, large }: Props) {
  return (
    <span className={large ? "money large" : "money"} data-direction={direction}>
      {direction && SIGNS[direction]}
      {formatAmount(amount)} <span className="money-asset">{asset}</span>
    </span>
  );
}
