"""A payment file, with its payer's answers."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from ._codec import encode_texts


@dataclass(frozen=True)
class PaymentFile:
    """A CSV, TSV, xlsx or pain.001 file. The options are those of `tacit pay-file`."""

    content: bytes = field(repr=False)
    _: KW_ONLY
    file_name: str | None = None
    asset: str | None = None
    direct: bool = False
    schedule: bool = False
    senders: Sequence[str] = ()
    again: str | None = None
    rest: bool = False
    pay: Sequence[str] = ()
    skip: Sequence[str] = ()
    accept_names: bool = False
    assume_new: bool = False


def encode_file(file: PaymentFile) -> dict[str, object]:
    lists = {name: encode_texts(getattr(file, name), name) for name in ("senders", "pay", "skip")}
    return {**vars(file), **lists, "content": b64encode(file.content).decode()}
