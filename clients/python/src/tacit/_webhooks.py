"""Checks the signature of a webhook, as the Standard Webhooks specification defines it."""

import hmac
import json
import re
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ._codec import decode
from ._errors import BadAnswer, BadWebhook
from ._lists import ScheduledPayment
from ._results import Payment

_SECRET = re.compile(r"whsec_([A-Za-z0-9+/]{43}=)")
_TIMESTAMP = re.compile(r"[0-9]{1,12}")
_TOLERANCE_SECONDS = 5 * 60


class Headers(Protocol):
    """A request's headers, as a dictionary or a web framework holds them."""

    def items(self) -> Iterable[tuple[str, str]]: ...


@dataclass(frozen=True)
class WebhookMessage:
    """A message from the wallet. One that is sent again has the same `id`."""

    id: str
    type: str
    payment: Payment | None
    """None unless the type starts with `payment.`."""
    scheduled: ScheduledPayment | None
    """A payment that is late or was missed. None unless the type starts with `scheduled.`."""


def verify_webhook(secret: str, headers: Headers, body: bytes) -> WebhookMessage:
    """Reads a request's `body`, exactly as it came. Raises `BadWebhook` unless it is genuine."""
    if not (key := _SECRET.fullmatch(secret.strip())):
        raise ValueError("the secret is not one that `tacit webhook add` prints")
    found = {name.lower(): value for name, value in headers.items()}
    id, timestamp, signatures = (
        found.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature")
    )
    if not (id and signatures and (id + signatures).isascii() and _TIMESTAMP.fullmatch(timestamp)):
        raise BadWebhook("a header webhook-id, -timestamp or -signature is missing or malformed")
    digest = hmac.digest(b64decode(key[1]), f"{id}.{timestamp}.".encode() + body, "sha256")
    expected = f"v1,{b64encode(digest).decode()}"
    if not any(hmac.compare_digest(expected, it) for it in signatures.split()):
        raise BadWebhook("the signature is not this secret's, or the body was changed")
    if abs(time.time() - int(timestamp)) > _TOLERANCE_SECONDS:
        raise BadWebhook("the message is a replay, or a clock is over five minutes off")
    try:
        message = json.loads(body)
        kind = decode(str, message["type"])
        subject = kind.partition(".")[0]
        payment = decode(Payment, message["data"]) if subject == "payment" else None
        scheduled = decode(ScheduledPayment, message["data"]) if subject == "scheduled" else None
    except (BadAnswer, KeyError, TypeError, ValueError):
        raise BadWebhook("the body is not one that the service documents") from None
    return WebhookMessage(id, kind, payment, scheduled)
