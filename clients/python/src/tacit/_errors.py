"""Why a call failed. Each error speaks for one call, and not for earlier calls with the same ID."""

from datetime import datetime


class TacitError(Exception):
    """The base of this package's errors."""


class Fault(TacitError):
    """Tacit met a fault of its own, or a check failed."""


class InvalidInput(TacitError):
    """The input was bad, or the ID belongs to a different payment. Nothing was sent."""


class UnknownPayment(InvalidInput):
    """The wallet has no payment with that ID."""


class Refused(TacitError):
    """The ledger's rules or the token's daily limit refused the call. No money moved."""


class OutcomeUnknown(TacitError):
    """The payment may have been made, or may still be. Repeat the call with the same ID."""

    def __str__(self) -> str:
        advice = "the outcome is unknown, and it is safe to repeat the call with the same ID"
        return f"{super().__str__()}; {advice}"


class BadAnswer(OutcomeUnknown):
    """The answer is not one that the service documents, so it says nothing about the outcome."""


class Listed(OutcomeUnknown):
    """A joint account's payment waits in the list of this `name`, for its owners or its senders."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message, name)
        self.name = name

    def __str__(self) -> str:
        return str(self.args[0])


class WrongPayer(TacitError):
    """The service's wallet does not have the address that was given as `payer`."""


class Forbidden(TacitError):
    """The token does not allow the call, or the service does not answer to the URL's host."""


class CannotTell(TacitError):
    """The wallet cannot tell whether the ID was paid long ago. Nothing was sent."""


class NeverSent(TacitError):
    """This wallet has sent no payment with the ID that was to be cancelled."""


class Unauthorized(TacitError):
    """The service does not know the token."""


class Busy(TacitError):
    """The service is handling as many calls as it can, and did not take this one."""


class BadWebhook(TacitError):
    """A request is not a fresh message from the wallet that has this secret. Do not act on it."""


class IncompleteHistory(TacitError):
    """The node has deleted payments, up to `missing_until`, that the wallet never read."""

    def __init__(self, missing_until: datetime) -> None:
        super().__init__(missing_until)
        self.missing_until = missing_until

    def __str__(self) -> str:
        return f"the history is incomplete up to {self.missing_until}; ask an archive node"


BY_CODE: dict[int, type[TacitError]] = {
    1: Fault,
    2: InvalidInput,
    3: Refused,
    4: OutcomeUnknown,
    5: WrongPayer,
    6: Forbidden,
    7: CannotTell,
    8: NeverSent,
    -32601: InvalidInput,  # JSON-RPC's code for an unknown method.
}

BY_HTTP_STATUS: dict[int, tuple[type[TacitError], str]] = {
    401: (Unauthorized, "the service does not know this token"),
    403: (Forbidden, "the service does not answer to this host name; see `tacit serve --host`"),
    413: (InvalidInput, "the call is larger than the service accepts"),
    429: (Busy, "the service is handling too many calls; try again"),
}
