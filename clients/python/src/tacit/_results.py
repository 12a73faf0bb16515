"""What the service answers. docs/integrator/json.md explains each field."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

Status = Literal["unsent", "submitted", "paid", "settled", "failed"]
Wait = Literal["submitted", "paid", "settled"]


@dataclass(frozen=True)
class Payment:
    """One of the wallet's payments. `repeated` says that it had been paid before the call."""

    id: str
    chain_id: str
    kind: Literal["transfer", "issue", "deposit", "withdrawal", "burn"]
    direction: Literal["in", "out"]
    counterparty: str
    counterparty_name: str | None
    amount: Decimal
    asset: str
    ref: str
    memo: str
    memo_unreadable: bool
    status: Status
    time: datetime
    block: int | None
    repeated: bool
    forced: bool
    swap: bool
    circle: str | None
    cycle: int | None
    flagged: bool
    return_of: str | None
    returned_by: str | None
    matches_run: bool | None

    @property
    def is_irrevocable(self) -> bool:
        """Whether the money has moved for good, so that the payment can be booked."""
        return self.status in ("paid", "settled")


@dataclass(frozen=True)
class Balance:
    """The wallet's money in one asset, with that asset's terms."""

    asset: str
    total: Decimal
    spendable: Decimal
    pending: Decimal
    public: Decimal
    sending_frozen: bool
    receiving_frozen: bool
    under_order: bool
    unapproved: bool
    block_age_seconds: int | None
    decimals: int
    issuer: str
    auditor: str | None


@dataclass(frozen=True)
class HistoryPage:
    """Payments, newest first. A search may give none, and still a `next`."""

    payments: tuple[Payment, ...]
    next: str | None
    missing_until: datetime | None


@dataclass(frozen=True)
class Event:
    """A payment, as it stood when the wallet saw its status change."""

    cursor: str
    payment: Payment


@dataclass(frozen=True)
class EventPage:
    """Events, oldest first. Pass `cursor` as `after` to get the following ones."""

    events: tuple[Event, ...]
    cursor: str
    missing_until: datetime | None


@dataclass(frozen=True)
class Download:
    """A statement, a receipt, a status report or the record of approvals."""

    file_name: str
    text: str


@dataclass(frozen=True)
class PinnedKey:
    """The key that the wallet has seen for a contact."""

    epoch: int
    hash: str


@dataclass(frozen=True)
class Contact:
    """A name for someone else's account."""

    name: str
    address: str
    iban: str | None
    key: PinnedKey | None


@dataclass(frozen=True)
class Circle:
    """A fixed list of accounts, among which a payment hides its payee."""

    name: str
    asset: str
    members: tuple[str, ...]
    invited: tuple[str, ...]
    active: bool
    joined: bool
    line_bytes: int


@dataclass(frozen=True)
class Earlier:
    """A payment that a line of a file may repeat."""

    id: str
    amount: Decimal
    ref: str
    memo: str
    status: Status
    time: datetime


@dataclass(frozen=True)
class Doubt:
    """Why a line is not paid without an answer."""

    reason: Literal["same", "reference", "amount", "text", "unchecked", "cancelled", "name"]
    message: str
    earlier: Earlier | None


@dataclass(frozen=True)
class FileLine:
    """One payment of a file. Its `place` names it in the answers `pay` and `skip`."""

    line: int
    place: str
    id: str
    payee: str
    address: str | None
    contact: str | None
    amount: Decimal
    asset: str
    ref: str
    memo: str
    circle: str | None
    status: Status
    repeated: bool
    paid_at: datetime | None
    left_out: bool
    undecided: bool
    doubts: tuple[Doubt, ...]
    due: date | None
    list: str | None


@dataclass(frozen=True)
class Remark:
    """A warning about a line or, without one, about the whole file."""

    line: int | None
    message: str


@dataclass(frozen=True)
class Problem(Remark):
    """What forbids paying a file. A `question` needs an answer, and no change to the file."""

    question: bool


@dataclass(frozen=True)
class FileSum:
    """A file's payments in one asset."""

    asset: str
    payments: int
    total: Decimal
    unpaid_payments: int
    unpaid: Decimal


@dataclass(frozen=True)
class FileRun:
    """The run that paying a file belongs to. With `retry`, that run has begun."""

    name: str | None
    retry: bool


@dataclass(frozen=True)
class FileReport:
    """What a file would pay. It cannot be paid while it has `problems`."""

    payments: tuple[FileLine, ...]
    problems: tuple[Problem, ...]
    warnings: tuple[Remark, ...]
    totals: tuple[FileSum, ...]
    run: FileRun
    visibility: tuple[str, ...]
    unseen: str | None


@dataclass(frozen=True)
class FileJob:
    """The paying of one file. Its `listed` lines wait in `lists`, for approvals or for their days."""

    job: str
    file_name: str | None
    asset: str | None
    direct: bool
    run: str | None
    started: datetime
    running: bool
    error: str | None
    due: int
    paid: int
    paid_before: int
    listed: int
    lists: tuple[str, ...]
    left_out: int

    @property
    def is_complete(self) -> bool:
        """Whether it has ended, with every line paid, left out, or listed and not held up."""
        listed = self.listed if self.error is None else 0
        return not self.running and self.paid + listed == self.due


@dataclass(frozen=True)
class FileJobPage(FileJob):
    """A job, and a page of its lines."""

    payments: tuple[FileLine, ...]
