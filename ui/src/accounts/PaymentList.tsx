import { href } from "../browser/route";
import { Avatar } from "../components/Avatar";
import { StatusBadge } from "../components/Badge";
import { Money } from "../components/Money";
import { UserText } from "../components/UserText";
import { counterpartyOf, effectOf, purposeOf } from "../format/payment";
import { formatClock, formatDay } from "../format/time";
import { FlaggedBadge, NatureBadge, ReturnedBadge, RunBadge } from "../payment/Marks";
import { useLookupId } from "../payment/useLookupId";
import type { Payment } from "../service/generated";
import { formatsIn } from "./days";
import "./PaymentList.css";

/** Its days and times are in `timeZone` if there is one, and else in the browser's. */
export function PaymentList({ payments, timeZone }: { payments: Payment[]; timeZone?: string }) {
  const formats = timeZone ? formatsIn(timeZone) : { formatDay, formatClock };
  const days = Map.groupBy(payments, ({ time }) => formats.formatDay(time));
  return [...days].map(([day, ofDay]) => (
    <div key={day} className="stack tight">
      <h3 className="hint">{day}</h3>
      <ul>
        {ofDay.map((payment) => (
          <PaymentRow
            key={payment.chain_id + payment.counterparty + payment.direction}
            payment={payment}
            clock={formats.formatClock(payment.time)}
          />
        ))}
      </ul>
    </div>
  ));
}

function PaymentRow({ payment, clock }: { payment: Payment; clock: string }) {
  const { amount, asset, status } = payment;
  const purpose = purposeOf(payment);
  const id = useLookupId(payment);
  return (
    <li>
      <a className="payment-row" href={href("payment", id)} data-status={status}>
        <Avatar name={payment.counterparty_name} />
        <span className="payment-row-text">
          <span className="payment-row-title">
            <strong className="truncated">
              <UserText>{counterpartyOf(payment)}</UserText>
            </strong>
            <NatureBadge payment={payment} />
            <FlaggedBadge payment={payment} />
            <RunBadge payment={payment} />
            <ReturnedBadge payment={payment} />
          </span>
          {purpose && (
            <span className="hint truncated">
              {/* A screen reader tells a badge from a memo by this alone. */}
              <span className="visually-hidden">Note: </span>
              <UserText>{purpose}</UserText>
            </span>
          )}
        </span>
        <span className="payment-row-amount">
          <Money {...{ amount, asset }} direction={effectOf(payment)} />
          {status === "settled" ? (
            <span className="hint">{clock}</span>
          ) : (
            <StatusBadge status={status} />
          )}
        </span>
      </a>
    </li>
  );
}
