// The columns that every table of listed payments is made of.

import { formatDate } from "../accounts/days";
import { href } from "../browser/route";
import { Badge } from "../components/Badge";
import { Money } from "../components/Money";
import type { Column } from "../components/Table";
import { UserText } from "../components/UserText";
import { countOf } from "../format/numbers";
import { notesOf } from "../format/payment";
import { asSentence } from "../format/text";
import type { ScheduledPayment } from "../service/generated";

type LineColumn = Column<ScheduledPayment>;

const STATUSES = {
  waiting: ["outlined", "Needs approval"],
  scheduled: ["neutral", "Scheduled"],
  due: ["warning", "Due"],
  late: ["bad", "Late"],
  paid: ["good", "Paid"],
  superseded: ["good", "Paid another way"],
  cancelled: ["neutral", "Cancelled"],
  missed: ["bad", "Missed"],
  unknown: ["bad", "May have been paid"],
} as const;

export const PAYEE: LineColumn = {
  title: "Payee",
  cell: ({ payee, address, circle }) => (
    <>
      {/* An approval rests on an address that has no name, and a lookalike can match its ends. */}
      <div title={address}>
        {payee === address ? <code className="hint">{address}</code> : <UserText>{payee}</UserText>}
      </div>
      {circle !== null && (
        <p className="hint">
          Circle: <UserText>{circle}</UserText>
        </p>
      )}
    </>
  ),
};

export const PURPOSE: LineColumn = {
  title: "For",
  cell: (line) => <UserText>{notesOf(line)}</UserText>,
};

export const DAY: LineColumn = {
  title: "Day",
  cell: ({ due }) => (
    <span className="unbroken">{due === null ? "On approval" : formatDate(due)}</span>
  ),
};

export const AMOUNT: LineColumn = {
  title: "Amount",
  alignEnd: true,
  cell: ({ amount, asset }) => <Money amount={amount} asset={asset} />,
};

export const STATUS: LineColumn = {
  title: "Status",
  alignEnd: true,
  cell({ id, status, paid_at, problem, cancelled_by }) {
    const [tone, text] = STATUSES[status];
    const badge = <Badge tone={problem === null ? tone : "bad"}>{text}</Badge>;
    return (
      <>
        {paid_at === null ? (
          badge
        ) : (
          <a href={href("payment", id)} title="See this payment">
            {badge}
          </a>
        )}
        {problem !== null && <p className="hint">{asSentence(problem)}</p>}
        {cancelled_by.length > 0 && (
          <p className="hint">{countOf(cancelled_by.length, "vote")} to cancel</p>
        )}
      </>
    );
  },
};
