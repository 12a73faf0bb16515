import { href } from "../browser/route";
import { Badge } from "../components/Badge";
import { Money } from "../components/Money";
import { formatMoney, isZero } from "../format/amount";
import type { Balance } from "../service/generated";
import "./AccountCards.css";

export function AccountCards({ balances, chosen }: { balances: Balance[]; chosen: string }) {
  return (
    <nav className="account-cards" aria-label="Accounts">
      {balances.map((balance) => (
        <AccountCard key={balance.asset} balance={balance} current={balance.asset === chosen} />
      ))}
    </nav>
  );
}

function AccountCard({ balance, current }: { balance: Balance; current: boolean }) {
  const { asset, total, pending, sending_frozen, receiving_frozen } = balance;
  return (
    <a className="account-card card" href={href("accounts", asset)} aria-current={current}>
      <span className="row spread">
        {asset} account
        {(sending_frozen || receiving_frozen) && <Badge tone="warning">Frozen</Badge>}
      </span>
      <Money large amount={total} asset={asset} />
      <span className="hint">
        {isZero(pending) ? "Nothing pending" : `${formatMoney(pending, asset)} of it is pending`}
        {!isZero(balance.public) && ` · Plus ${formatMoney(balance.public, asset)} held publicly`}
      </span>
    </a>
  );
}
