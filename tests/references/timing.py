"""What bench.py asks of each library, and how those with Python bindings answer."""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Protocol, TypedDict

WARM_UPS = 3
# Far above the noise of a right product, and far below the error of a wrong one.
TOLERANCE = 1e-3


class Request(TypedDict):
    """Primes are given by their sizes in bits."""

    degree: int
    chain: list[int]
    special: int
    repetitions: int


class Timing(TypedDict):
    """The median time, and the sizes of the primes that the library really used."""

    version: str
    chain: list[int]
    special: list[int]
    ms: float


class Library(Protocol):
    """One library, and the sizes of its primes."""

    version: str
    chain: list[int]
    special: list[int]


class Multiplier(Library, Protocol):
    """Two fresh ciphertexts under one library."""

    def reset(self) -> None:
        """Discards the last product and prepares for the next, off the clock."""

    def multiply(self) -> None:
        """Multiplies, relinearises and rescales."""

    def decrypt(self) -> list[float]:
        """Checks that the product has two parts and one prime fewer, and gives its slots."""


def random_slots(request: Request) -> list[float]:
    return [random.uniform(-1, 1) for _ in range(request["degree"] // 2)]


def print_timing(library: Library, seconds: list[float]) -> None:
    """Leaves out the warm-ups at the start of `seconds`."""
    ms = 1000 * statistics.median(seconds[WARM_UPS:])
    timing = Timing(version=library.version, chain=library.chain, special=library.special, ms=ms)
    print(json.dumps(timing))


def answer(prepare: Callable[[Request, list[float], list[float]], Multiplier]) -> None:
    """Reads a Request, and prints a Timing."""
    request: Request = json.load(sys.stdin)
    left, right = random_slots(request), random_slots(request)
    library = prepare(request, left, right)

    seconds = []
    for _ in range(WARM_UPS + request["repetitions"]):
        library.reset()
        start = time.perf_counter()
        library.multiply()
        seconds.append(time.perf_counter() - start)

    slots = zip(left, right, library.decrypt(), strict=True)
    if not all(abs(a * b - product) < TOLERANCE for a, b, product in slots):
        sys.exit("the timed product is wrong")
    print_timing(library, seconds)
