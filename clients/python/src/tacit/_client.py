"""The service's `wallet_` methods."""

import math
import ssl
import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, TypeVar

from ._codec import decode, encode_amount, encode_day, encode_texts
from ._errors import IncompleteHistory
from ._files import PaymentFile, encode_file
from ._lists import (
    Forecast,
    Frequency,
    ListDetails,
    ListsPage,
    ListSummary,
    ScheduledPage,
    ScheduledPayment,
    StandingOrder,
)
from ._requests import CheckedRequest, Request, RequestDetails, RequestPage, RequestStatus
from ._results import (
    Balance,
    Circle,
    Contact,
    Download,
    EventPage,
    FileJob,
    FileJobPage,
    FileReport,
    HistoryPage,
    Payment,
    Wait,
)
from ._transport import Transport

T = TypeVar("T")
Page = TypeVar("Page", HistoryPage, RequestPage)

_MAX_WAIT_SECONDS = 50
_POLL_SECONDS = 0.5


class Client:
    """The wallet that `tacit serve` serves at `url`. Threads may share one client.

    `timeout` is how many seconds the service may stay silent, and should exceed the service's own
    `--timeout`. `tls` replaces the system's settings for an https:// URL.
    """

    def __init__(
        self, url: str, *, token: str, timeout: float = 90, tls: ssl.SSLContext | None = None
    ) -> None:
        if not 0 < timeout < math.inf:
            raise ValueError("the timeout must be finite and above zero")
        self._transport = Transport(url, token, tls)
        self._timeout = timeout

    def pay(
        self,
        *,
        id: str,
        payee: str,
        amount: Decimal | int,
        asset: str,
        ref: str | None = None,
        memo: str | None = None,
        wait: Wait = "settled",
        payer: str | None = None,
        circle: str | None = None,
        direct: bool = False,
        assume_new: bool = False,
    ) -> Payment:
        """Pays at most once for each `id`, and returns when the payment has the status `wait`.

        Store the ID before you call. After `OutcomeUnknown`, call again with the same arguments.
        """
        return self._ask(
            Payment,
            "wallet_pay",
            id=id,
            payee=payee,
            amount=encode_amount(amount),
            asset=asset,
            ref=ref,
            memo=memo,
            wait=wait,
            payer=payer,
            circle=circle,
            direct=direct,
            assume_new=assume_new,
        )

    def return_payment(
        self,
        id: str,
        *,
        wait: Wait = "settled",
        payer: str | None = None,
        circle: str | None = None,
        direct: bool = False,
        assume_new: bool = False,
    ) -> Payment:
        """Sends the received payment `id` back, at most once, and returns the new payment."""
        return self._ask(
            Payment,
            "wallet_return",
            id=id,
            wait=wait,
            payer=payer,
            circle=circle,
            direct=direct,
            assume_new=assume_new,
        )

    def cancel(self, id: str, *, payer: str | None = None) -> Payment:
        """Gives a payment up. The result has either failed for good or turned out to be paid."""
        return self._ask(Payment, "wallet_cancel", id=id, payer=payer)

    def payment(self, id: str) -> Payment:
        """Looks a payment up, and raises `UnknownPayment` if the wallet cannot find it."""
        return self._ask(Payment, "wallet_payment", id=id)

    def balances(self) -> dict[str, Balance]:
        """The balance in each asset, by the asset's name."""
        return {it.asset: it for it in self._ask(tuple[Balance, ...], "wallet_balances")}

    def history(
        self, asset: str, *, search: str | None = None, page_size: int = 200
    ) -> Iterator[Payment]:
        """Yields the payments, newest first, and fetches each page when it is needed.

        If older payments are missing, it raises `IncompleteHistory` after the last one it has.
        """
        query = {"asset": asset, "search": search, "limit": page_size}
        for page in self._pages(HistoryPage, "wallet_history", **query):
            yield from page.payments

    def events(self, after: str | None = None, *, wait_seconds: int = 0) -> EventPage:
        """The events after a cursor, after "now", or from the start. It may wait for the first."""
        timeout = self._timeout + min(max(wait_seconds, 0), _MAX_WAIT_SECONDS)
        params = {"after": after, "wait_seconds": wait_seconds}
        return decode(EventPage, self._transport.call("wallet_events", params, timeout))

    def statement(
        self,
        asset: str,
        format: Literal["csv", "camt.053"],
        *,
        first_day: date | None = None,
        last_day: date | None = None,
    ) -> Download:
        """The statement of a period. Both days count, in the company's time zone."""
        period = {"from": encode_day(first_day), "to": encode_day(last_day)}
        return self._ask(Download, "wallet_statement", asset=asset, format=format, **period)

    def receipt(self, id: str) -> Download:
        """A file that proves one payment to a third party."""
        return self._ask(Download, "wallet_receipt", id=id)

    def contacts(self) -> tuple[Contact, ...]:
        """The names that can stand for a payee's address."""
        return self._ask(tuple[Contact, ...], "wallet_contacts")

    def circles(self) -> tuple[Circle, ...]:
        """The account's circles, with those to which it is invited."""
        return self._ask(tuple[Circle, ...], "wallet_circles")

    def check_file(self, file: PaymentFile) -> FileReport:
        """Finds what a file would pay, and what stands in the way. It sends nothing."""
        return self._ask(FileReport, "wallet_check_file", **encode_file(file))

    def pay_file(self, file: PaymentFile, *, payer: str | None = None) -> FileJob:
        """Starts to pay what is unpaid of a file, and returns at once. It is safe to repeat."""
        return self._ask(FileJob, "wallet_pay_file", payer=payer, **encode_file(file))

    def file_job(self, job: str, *, offset: int = 0, limit: int = 100) -> FileJobPage:
        """A job's progress, and up to `limit` of its lines."""
        return self._ask(FileJobPage, "wallet_file_job", job=job, offset=offset, limit=limit)

    def wait_for_file_job(self, job: str) -> FileJob:
        """Returns once the job has ended. Its `is_complete` says whether all is paid or listed."""
        while (found := self._ask(FileJob, "wallet_file_job", job=job, limit=0)).running:
            time.sleep(_POLL_SECONDS)
        return found

    def file_jobs(self) -> tuple[FileJob, ...]:
        """The jobs that are running, and the last ones that have ended, newest first."""
        return self._ask(tuple[FileJob, ...], "wallet_file_jobs")

    def file_status(self, file: PaymentFile) -> Download:
        """What has become of each line of a file, as ISO 20022 pain.002."""
        return self._ask(Download, "wallet_file_status", **encode_file(file))

    def file_job_status(self, job: str) -> Download:
        """The same, as a job last saw it."""
        return self._ask(Download, "wallet_file_job_status", job=job)

    def lists(self, *, offset: int = 0, limit: int = 100) -> ListsPage:
        """The open and recent lists: those that wait for approvals, and then the newest."""
        return self._ask(ListsPage, "wallet_lists", offset=offset, limit=limit)

    def list_details(self, name: str) -> ListDetails:
        """One list, such as "list-7", with its lines."""
        return self._ask(ListDetails, "wallet_list", list=name)

    def reject_list(self, name: str) -> ListSummary | None:
        """Rejects a list for good, or withdraws it. None means that the chain has dropped it."""
        left = self.call("wallet_reject_list", {"list": name})
        return None if left is None else decode(ListSummary, left)

    def approval_record(self) -> Download:
        """Who prepared and who approved each listed payment, as CSV."""
        return self._ask(Download, "wallet_approval_record")

    def scheduled(
        self, *, search: str | None = None, offset: int = 0, limit: int = 100
    ) -> ScheduledPage:
        """The payments that are late or were missed, and then the others by their days."""
        return self._ask(
            ScheduledPage, "wallet_scheduled", search=search, offset=offset, limit=limit
        )

    def change_scheduled(
        self,
        id: str,
        *,
        amount: Decimal | int | None = None,
        ref: str | None = None,
        memo: str | None = None,
        due: date | None = None,
    ) -> ScheduledPayment:
        """Prepares a change. The old payment stands until the account's owners approve it."""
        change = _change(amount, ref, memo, due)
        return self._ask(ScheduledPayment, "wallet_change_scheduled", id=id, **change)

    def cancel_scheduled(self, *ids: str) -> tuple[ScheduledPayment, ...]:
        """Cancels payments, or votes to. Check each result's status, which may be "paid"."""
        return self._ask(tuple[ScheduledPayment, ...], "wallet_cancel_scheduled", ids=ids)

    def forecast(self) -> dict[str, Forecast]:
        """Where the money runs out, for each asset in which a listed payment is open."""
        return {it.asset: it for it in self._ask(tuple[Forecast, ...], "wallet_forecast")}

    def standing_orders(self) -> tuple[StandingOrder, ...]:
        """The orders that may yet pay. One whose change waits for approvals is there twice."""
        return self._ask(tuple[StandingOrder, ...], "wallet_standing_orders")

    def add_standing_order(
        self,
        *,
        id: str,
        payee: str,
        amount: Decimal | int,
        asset: str,
        every: Frequency,
        first: date,
        until: date | None = None,
        ref: str | None = None,
        memo: str | None = None,
        senders: Sequence[str] = (),
        circle: str | None = None,
        direct: bool = False,
    ) -> StandingOrder:
        """Prepares an order, once for each `id`. It pays nothing until the account's owners approve it."""
        return self._ask(
            StandingOrder,
            "wallet_add_standing_order",
            id=id,
            payee=payee,
            amount=encode_amount(amount),
            asset=asset,
            every=every,
            first=encode_day(first),
            until=encode_day(until),
            ref=ref,
            memo=memo,
            senders=encode_texts(senders, "senders"),
            circle=circle,
            direct=direct,
        )

    def change_standing_order(
        self,
        id: str,
        *,
        amount: Decimal | int | None = None,
        ref: str | None = None,
        memo: str | None = None,
        until: date | None = None,
    ) -> StandingOrder:
        """Prepares a change. The old order stands until the account's owners approve it."""
        change = _change(amount, ref, memo, until)
        return self._ask(StandingOrder, "wallet_change_standing_order", id=id, **change)

    def cancel_standing_order(self, id: str) -> tuple[StandingOrder, ...]:
        """Ends an order, or votes to. It returns what still stands for want of other owners."""
        return self._ask(tuple[StandingOrder, ...], "wallet_cancel_standing_order", id=id)

    def add_request(
        self,
        *,
        ref: str,
        amount: Decimal | int,
        asset: str,
        memo: str | None = None,
        due: date | None = None,
        customer: str | None = None,
        replace: bool = False,
    ) -> RequestDetails:
        """Asks to be paid, once for each `ref`. Send the result's `signed.link` to the payer."""
        return self._ask(
            RequestDetails,
            "wallet_add_request",
            ref=ref,
            amount=encode_amount(amount),
            asset=asset,
            memo=memo,
            due=encode_day(due),
            customer=customer,
            replace=replace,
        )

    def request(self, ref: str) -> RequestDetails:
        """One request with its payments, and a new link for what is outstanding."""
        return self._ask(RequestDetails, "wallet_request", ref=ref)

    def requests(
        self, *, status: RequestStatus | None = None, search: str | None = None
    ) -> Iterator[Request]:
        """Yields the requests, newest first. It raises `IncompleteHistory` as `history` does."""
        for page in self._pages(RequestPage, "wallet_requests", status=status, search=search):
            yield from page.requests

    def remove_request(self, ref: str) -> Request:
        """Takes a request off the list. Its links can be paid until they expire."""
        return self._ask(Request, "wallet_remove_request", ref=ref)

    def inspect_request(self, request: str) -> CheckedRequest:
        """Checks another account's link, or the text of its file. It sends nothing."""
        return self._ask(CheckedRequest, "wallet_inspect_request", request=request)

    def pay_request(
        self,
        request: str,
        *,
        wait: Wait = "settled",
        payer: str | None = None,
        circle: str | None = None,
        direct: bool = False,
        assume_new: bool = False,
    ) -> Payment:
        """Pays whoever signed the request, at most once. Inspect it first."""
        return self._ask(
            Payment,
            "wallet_pay_request",
            request=request,
            wait=wait,
            payer=payer,
            circle=circle,
            direct=direct,
            assume_new=assume_new,
        )

    def call(self, method: str, params: Mapping[str, object] | None = None) -> object:
        """Calls any method of the service, and returns its result as plain JSON."""
        return self._transport.call(method, params or {}, self._timeout)

    def _ask(self, kind: type[T], method: str, /, **params: object) -> T:
        return decode(kind, self.call(method, params))

    def _pages(self, kind: type[Page], method: str, /, **params: object) -> Iterator[Page]:
        before, missing_until = None, None
        while True:
            page = self._ask(kind, method, before=before, **params)
            yield page
            before, missing_until = page.next, missing_until or page.missing_until
            if before is None:
                break
        if missing_until:
            raise IncompleteHistory(missing_until)


def _change(
    amount: Decimal | int | None, ref: str | None, memo: str | None, day: date | None
) -> dict[str, object]:
    digits = None if amount is None else encode_amount(amount)
    return {"amount": digits, "ref": ref, "memo": memo, "day": encode_day(day)}
