"""A payment file, with its payer's answers."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field


@dataclass(frozen=True)
class PaymentFile:
    """A CSV, TSV, xlsx or pain.001 file. The options are those of `tacit pay-file`."""

    content: bytes = field(repr=False)
    _: KW_ONLY
    file_name: str | None = None
    asset: str | None = None
    direct: bool = False
    again: str | None = None
    rest: bool = False
    pay: Sequence[str] = ()
    skip: Sequence[str] = ()
    accept_names: bool = False
    assume_new: bool = False


def encode_file(file: PaymentFile) -> dict[str, object]:
    # "12" would otherwise mean lines 1 and 2.
    if isinstance(file.pay, str) or isinstance(file.skip, str):
        raise TypeError("`pay` and `skip` are lists of places, such as ['12']")
    content = b64encode(file.content).decode()
    return {**vars(file), "content": content, "pay": list(file.pay), "skip": list(file.skip)}
