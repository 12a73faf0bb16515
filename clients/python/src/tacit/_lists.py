"""Lists: payments that wait on the chain for approvals or for their days."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

Frequency = Literal["week", "month", "month-end"]
ListStatus = Literal["waiting", "approved", "finished", "rejected", "withdrawn", "lapsed"]
ScheduledStatus = Literal[
    "waiting", "scheduled", "due", "late", "paid", "superseded", "cancelled", "missed", "unknown"
]


@dataclass(frozen=True)
class Person:
    """An account, with its name in the service's home if it has one."""

    address: str
    name: str | None


@dataclass(frozen=True)
class ListVote:
    """What one owner has said of a list. A rejection takes an approval back."""

    owner: Person
    approved_at: datetime | None
    rejected_at: datetime | None


@dataclass(frozen=True)
class ListSum:
    """A list's payments in one asset. Those that are open may yet be paid."""

    asset: str
    payments: int
    total: Decimal
    open_payments: int
    open: Decimal


@dataclass(frozen=True)
class ListSummary:
    """Payments that the account's owners approve together. `list` is its name."""

    list: str
    title: str
    status: ListStatus
    preparer: Person
    prepared_at: datetime
    lapses_at: datetime | None
    approvals: int
    threshold: int
    votes: tuple[ListVote, ...]
    senders: tuple[Person, ...]
    totals: tuple[ListSum, ...]


@dataclass(frozen=True)
class ScheduledPayment:
    """One line of a list. It needs someone's attention while it has a `problem`."""

    id: str
    list: str
    payee: str
    address: str
    amount: Decimal
    asset: str
    ref: str
    memo: str
    circle: str | None
    due: date | None
    standing_order: str | None
    status: ScheduledStatus
    paid_at: datetime | None
    problem: str | None
    cancelled_by: tuple[str, ...]


@dataclass(frozen=True)
class ListDetails(ListSummary):
    """A list, with its lines."""

    payments: tuple[ScheduledPayment, ...]


@dataclass(frozen=True)
class ListsPage:
    """Some of the account's `total` lists."""

    lists: tuple[ListSummary, ...]
    total: int


@dataclass(frozen=True)
class ScheduledPage:
    """Some of the `total` payments that are still to be made or have a problem."""

    payments: tuple[ScheduledPayment, ...]
    total: int
    problems: int
    today: date


@dataclass(frozen=True)
class StandingOrder:
    """A payment that repeats. Its `status` is that of the list with its `next` payment."""

    id: str
    status: ListStatus
    every: str
    first: date
    until: date | None
    next: ScheduledPayment


@dataclass(frozen=True)
class ForecastDay:
    """A day's payments, and what is `left` after them or is `short` by then."""

    day: date
    payments: int
    amount: Decimal
    left: Decimal
    short: Decimal | None


@dataclass(frozen=True)
class Forecast:
    """What becomes of a balance if every listed payment is made, and nothing comes in."""

    asset: str
    balance: Decimal
    runs_out: date | None
    days: tuple[ForecastDay, ...]
