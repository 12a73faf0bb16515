"""Converts between Python's values and the service's JSON."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from ._errors import BadAnswer, InvalidInput

T = TypeVar("T")

_AMOUNT = re.compile(r"[0-9]+(\.[0-9]+)?")
# No asset comes near this, and it keeps 1E+999999999 from being written out.
_MAX_EXPONENT = 64


def encode_amount(amount: Decimal | int) -> str:
    """The amount in digits, with at most a point. It is never rounded."""
    if isinstance(amount, bool) or not isinstance(amount, Decimal | int):
        raise TypeError(f"an amount is a Decimal or an int, not {type(amount).__name__}")
    exact = Decimal(amount)
    if not exact.is_finite() or exact <= 0:
        raise InvalidInput("an amount must be finite and above zero")
    if abs(exact.adjusted()) > _MAX_EXPONENT:
        raise InvalidInput("the amount is too large or too small for any asset")
    whole, _, fraction = f"{exact:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")


def encode_day(day: date | None) -> str | None:
    if isinstance(day, datetime):
        raise TypeError("a day is a date, not a datetime")
    return None if day is None else day.isoformat()


def encode_texts(texts: Sequence[str], name: str) -> list[str]:
    # "12" would otherwise mean "1" and "2".
    if isinstance(texts, str):
        raise TypeError(f"`{name}` is a list of strings, not one string")
    return list(texts)


def decode(kind: type[T], value: object) -> T:
    """Reads JSON as `kind`. Every declared field must be there, and any other is ignored."""
    return cast(T, _decode(kind, value, "result"))


@cache
def _fields(kind: type) -> dict[str, object]:
    return get_type_hints(kind)


def _decode(kind: object, value: object, path: str) -> object:
    origin = get_origin(kind)
    if origin is UnionType:
        return None if value is None else _decode(get_args(kind)[0], value, path)
    if origin is Literal:
        # A later service may have a new kind or status.
        return _decode(str, value, path)
    if origin is tuple and isinstance(value, list):
        return tuple(_decode(get_args(kind)[0], item, f"{path}[]") for item in value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        fields = _fields(kind)
        if missing := [name for name in fields if name not in value]:
            raise BadAnswer(f"the answer lacks {path}.{missing[0]}")
        return kind(**{it: _decode(fields[it], value[it], f"{path}.{it}") for it in fields})
    if kind is Decimal and isinstance(value, str) and _AMOUNT.fullmatch(value):
        return Decimal(value)
    if kind is datetime and isinstance(value, str) and (time := _parse_time(value)):
        return time
    if kind is date and isinstance(value, str):
        with suppress(ValueError):
            return date.fromisoformat(value)
    if type(value) is kind:
        return value
    raise BadAnswer(f"the answer's {path} is malformed")


def _parse_time(text: str) -> datetime | None:
    try:
        # Python 3.10 does not read "Z".
        time = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        return None
    return time if time.tzinfo else None
