"""Times OpenFHE's multiplication for bench.py. The argument is how to switch keys: HYBRID or BV.

Neither has quite the parameters asked for. HYBRID chooses the size of its special prime. BV has no
special prime, which makes it faster and noisier.
"""

import math
import re
import sys

import openfhe

from timing import Request, answer


class OpenFhe:
    def __init__(self, request: Request, left: list[float], right: list[float]) -> None:
        chain, technique = request["chain"], getattr(openfhe, sys.argv[1])
        parameters = openfhe.CCParamsCKKSRNS()
        parameters.SetSecurityLevel(openfhe.HEStd_128_classic)
        parameters.SetRingDim(request["degree"])
        parameters.SetMultiplicativeDepth(len(chain) - 1)
        parameters.SetFirstModSize(chain[0])
        parameters.SetScalingModSize(chain[-1])
        # The automatic techniques would put off the rescaling until the next product.
        parameters.SetScalingTechnique(openfhe.FIXEDMANUAL)
        parameters.SetKeySwitchTechnique(technique)
        # Digits of several primes would need more special primes than 128-bit security allows.
        parameters.SetNumLargeDigits(len(chain))
        self.context = openfhe.GenCryptoContext(parameters)
        for feature in openfhe.PKE, openfhe.KEYSWITCH, openfhe.LEVELEDSHE:
            self.context.Enable(feature)

        # The bindings show the primes only in a serialised context.
        fields = re.sub(r"\s", "", openfhe.Serialize(self.context, openfhe.JSON))
        primes = re.findall(r'"cm":{[^}]*?"v":(\d+)', fields)
        self.version: str = openfhe.__version__
        self.chain = [round(math.log2(int(prime))) for prime in primes]
        (special_bits,) = re.findall(r'"ab":(\d+)', fields)
        self.special = [int(special_bits)] if technique == openfhe.HYBRID else []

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
