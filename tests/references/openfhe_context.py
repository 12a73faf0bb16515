"""OpenFHE's nearest parameters to those of a request.

Neither way to switch keys has quite those asked for. HYBRID chooses the size of its special primes.
BV has no special prime, which makes it faster and noisier.
"""

import math
import re

import openfhe

from timing import Request


class OpenFheContext:
    """`technique` is HYBRID or BV. HYBRID takes a special prime for each prime in a digit."""

    def __init__(self, request: Request, technique: str, primes_per_digit: int) -> None:
        chain = request["chain"]
        parameters = openfhe.CCParamsCKKSRNS()
        parameters.SetSecurityLevel(openfhe.HEStd_128_classic)
        parameters.SetRingDim(request["degree"])
        parameters.SetMultiplicativeDepth(len(chain) - 1)
        parameters.SetFirstModSize(chain[0])
        parameters.SetScalingModSize(chain[-1])
        # The automatic techniques would put off the rescaling until the next product.
        parameters.SetScalingTechnique(openfhe.FIXEDMANUAL)
        parameters.SetKeySwitchTechnique(getattr(openfhe, technique))
        parameters.SetNumLargeDigits(len(chain) // primes_per_digit)
        self.context = openfhe.GenCryptoContext(parameters)
        for feature in openfhe.PKE, openfhe.KEYSWITCH, openfhe.LEVELEDSHE, openfhe.MULTIPARTY:
            self.context.Enable(feature)

        # The bindings show the primes only in a serialised context.
        fields = re.sub(r"\s", "", openfhe.Serialize(self.context, openfhe.JSON))
        primes = re.findall(r'"cm":{[^}]*?"v":(\d+)', fields)
        self.version: str = openfhe.__version__
        self.chain = [round(math.log2(int(prime))) for prime in primes]
        (special_bits,) = re.findall(r'"ab":(\d+)', fields)
        self.special = primes_per_digit * [int(special_bits)] if technique == "HYBRID" else []
