"""Evaluates one of Tacit's example programs under encryption, with OpenFHE.

Reads {"program": name, "columns": {input: [numbers]}}, and prints {output: [numbers]}.
"""

import json
import sys
from collections.abc import Callable
from functools import reduce

import openfhe
from openfhe import Ciphertext

Table = dict[str, list[float]]

# Each level that no product uses gives large results 59 more bits to grow into.
SPARE_LEVELS = 2
# Few slots mean few rotation keys, and making those is most of the work.
SLOTS = 4096


class Ckks:
    """An OpenFHE context and its keys, at 128-bit security and the largest scale it allows."""

    def __init__(self, depth: int, *, rescale: bool = False) -> None:
        parameters = openfhe.CCParamsCKKSRNS()
        parameters.SetSecurityLevel(openfhe.HEStd_128_classic)
        parameters.SetMultiplicativeDepth(depth + SPARE_LEVELS)
        parameters.SetBatchSize(SLOTS)
        parameters.SetFirstModSize(60)
        parameters.SetScalingModSize(59)
        # Without rescaling, the scale stays an exact power of two. With it, the scale is tracked
        # in a double, whose rounding shows in the last digits of a large total.
        parameters.SetScalingTechnique(openfhe.FLEXIBLEAUTO if rescale else openfhe.FIXEDMANUAL)
        # OpenFHE adds noise to the real numbers that it decrypts, but not to complex ones.
        parameters.SetCKKSDataType(openfhe.COMPLEX)
        self.context = openfhe.GenCryptoContext(parameters)
        for feature in openfhe.PKE, openfhe.KEYSWITCH, openfhe.LEVELEDSHE, openfhe.ADVANCEDSHE:
            self.context.Enable(feature)
        self.secret = self.context.KeyGen().secretKey
        self.context.EvalMultKeyGen(self.secret)

    def encrypt(self, column: list[float]) -> list[Ciphertext]:
        """Rows fill one ciphertext after another, and zeros pad the last."""
        chunks = (column[start : start + SLOTS] for start in range(0, len(column), SLOTS))
        plaintexts = map(self.context.MakeCKKSPackedPlaintext, chunks)
        return [self.context.Encrypt(self.secret, plaintext) for plaintext in plaintexts]

    def decrypt(self, ciphertext: Ciphertext) -> list[float]:
        plaintext = self.context.Decrypt(self.secret, ciphertext)
        return [slot.real for slot in plaintext.GetCKKSPackedValue()]

    def product(self, *factors: Ciphertext | float) -> Ciphertext:
        return reduce(self.context.EvalMult, factors)

    def total(self, column: list[Ciphertext]) -> Ciphertext:
        """The sum of all rows, in every slot."""
        self.context.EvalSumKeyGen(self.secret)
        return self.context.EvalSum(reduce(self.context.EvalAdd, column), SLOTS)


def sum_(amount: list[float]) -> Table:
    ckks = Ckks(depth=0)
    return {"total": ckks.decrypt(ckks.total(ckks.encrypt(amount)))[:1]}


def invoice(price: list[float], quantity: list[float]) -> Table:
    ckks = Ckks(depth=1)
    lines = list(map(ckks.product, ckks.encrypt(price), ckks.encrypt(quantity)))
    return {"total": ckks.decrypt(ckks.total(lines))[:1]}


def interest(balance: list[float], rate: list[float]) -> Table:
    ckks = Ckks(depth=4, rescale=True)
    after: list[float] = []
    for balances, rates in zip(ckks.encrypt(balance), ckks.encrypt(rate), strict=True):
        growth = ckks.context.EvalAdd(rates, 1.0)
        fourth = ckks.context.EvalSquare(ckks.context.EvalSquare(growth))
        after += ckks.decrypt(ckks.product(balances, fourth, ckks.context.EvalSquare(fourth)))
    return {"after": after[: len(balance)]}


def statistics(value: list[float]) -> Table:
    ckks = Ckks(depth=2)
    values, rows = ckks.encrypt(value), len(value)
    total = ckks.total(values)
    squares = ckks.total(list(map(ckks.context.EvalSquare, values)))
    # Scaled by rows^2, this needs no fraction, so the subtraction cancels exactly.
    spread = ckks.context.EvalSub(
        ckks.context.EvalMultNoCheck(squares, rows), ckks.context.EvalSquare(total)
    )

    def quotient(dividend: Ciphertext, divisor: int) -> float:
        # A small constant would lose digits to the scale, so the result is in a smaller unit.
        unit = 2.0 ** divisor.bit_length()
        return ckks.decrypt(ckks.product(dividend, unit / divisor))[0] / unit

    return {"mean": [quotient(total, rows)], "variance": [quotient(spread, rows**2)]}


def receivables(face: list[float], risk: list[float], discount: list[float]) -> Table:
    ckks = Ckks(depth=2)
    repaid, kept = (
        [ckks.context.EvalSub(1.0, shares) for shares in ckks.encrypt(column)]
        for column in (risk, discount)
    )
    worth = list(map(ckks.product, ckks.encrypt(face), repaid, kept))
    return {"expected": ckks.decrypt(ckks.total(worth))[:1]}


PROGRAMS: dict[str, Callable[..., Table]] = {
    "sum": sum_,
    "invoice": invoice,
    "interest": interest,
    "statistics": statistics,
    "receivables": receivables,
}

if __name__ == "__main__":
    request = json.load(sys.stdin, parse_int=float)
    print(json.dumps(PROGRAMS[request["program"]](**request["columns"])))
