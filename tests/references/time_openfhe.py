"""Times OpenFHE's multiplication for bench.py. The argument is how to switch keys: HYBRID or BV."""

import sys

import openfhe

from openfhe_context import OpenFheContext
from timing import Request, answer


class OpenFhe(OpenFheContext):
    def __init__(self, request: Request, left: list[float], right: list[float]) -> None:
        # Digits of several primes would need more special primes than 128-bit security allows.
        super().__init__(request, sys.argv[1], primes_per_digit=1)
        self.secret = self.context.KeyGen().secretKey
        self.context.EvalMultKeyGen(self.secret)
        self.left, self.right = (
            self.context.Encrypt(self.secret, self.context.MakeCKKSPackedPlaintext(values))
            for values in (left, right)
        )

    def reset(self) -> None:
        self.product: openfhe.Ciphertext = None

    def multiply(self) -> None:
        # EvalMultMutableInPlace is no faster, and in this release its product decrypts wrongly.
        self.product = self.context.ComposedEvalMult(self.left, self.right)

    def decrypt(self) -> list[float]:
        assert (self.product.NumberCiphertextElements(), self.product.GetLevel()) == (2, 1)
        return list(self.context.Decrypt(self.secret, self.product).GetRealPackedValue())


if __name__ == "__main__":
    answer(OpenFhe)
