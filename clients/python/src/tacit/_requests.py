"""Requests to be paid. docs/integrator/requests.md explains each field."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from ._results import Payment

RequestStatus = Literal["open", "part_paid", "paid", "overdue"]


@dataclass(frozen=True)
class Request:
    """One of this account's requests, which payments match by their reference."""

    ref: str
    customer: str
    memo: str
    amount: Decimal
    asset: str
    due: date | None
    status: RequestStatus
    received: Decimal
    outstanding: Decimal
    overpaid: Decimal | None


@dataclass(frozen=True)
class SignedRequest:
    """What the payer gets: the `link`, or the `text` as a file."""

    link: str
    file_name: str
    text: str
    expires: datetime


@dataclass(frozen=True)
class RequestDetails(Request):
    """A request with its payments and, unless it is paid, a link for the rest."""

    payments: tuple[Payment, ...]
    signed: SignedRequest | None
    missing_until: datetime | None


@dataclass(frozen=True)
class RequestPage:
    """Requests, newest first. A filter may give none, and still a `next`."""

    requests: tuple[Request, ...]
    next: str | None
    missing_until: datetime | None


@dataclass(frozen=True)
class CheckedRequest:
    """Another account's request, whose signature holds. That says nothing of who owns `payee`."""

    id: str
    payee: str
    payee_name: str | None
    amount: Decimal
    asset: str
    ref: str
    memo: str
    due: date | None
    expires: datetime
    payment: Payment | None
    refusal: str | None
