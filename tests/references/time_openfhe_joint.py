"""Times a joint run in OpenFHE for bench.py, as core/ckks/src/compute/multiparty/bench.rs does.

The arguments are how to switch keys, HYBRID or BV, and the primes in each digit of a key.
"""

import json
import sys
import time

import openfhe

from openfhe_context import OpenFheContext
from timing import TOLERANCE, WARM_UPS, Request, print_timing, random_slots


def multiply_add(context: openfhe.CryptoContext, columns: list[list[float]]) -> list[float]:
    """`x * y + z`, of one column from each party, under a new joint key."""
    # The first party alone samples the common polynomials. The others take them from its shares.
    pairs = [context.KeyGen()]
    for _ in columns[1:]:
        pairs.append(context.MultipartyKeyGen(pairs[-1].publicKey))
    key, (lead, *others) = pairs[-1].publicKey, (pair.secretKey for pair in pairs)
    tag = key.GetKeyTag()

    first = common = context.KeySwitchGen(lead, lead)
    for secret in others:
        share = context.MultiKeySwitchGen(secret, secret, common)
        first = context.MultiAddEvalKeys(first, share, tag)
    second = context.MultiMultEvalKey(lead, first, tag)
    for secret in others:
        share = context.MultiMultEvalKey(secret, first, tag)
        second = context.MultiAddEvalMultKeys(second, share, tag)
    context.InsertEvalMultKey([second])

    x, y, z = (context.Encrypt(key, context.MakeCKKSPackedPlaintext(it)) for it in columns)
    result = context.ComposedEvalMult(x, y)
    context.EvalAddInPlace(result, z)
    assert (result.NumberCiphertextElements(), result.GetLevel()) == (2, 1)

    # By default each share gets a flood of deviation 2^20, which the other libraries are given too.
    shares = context.MultipartyDecryptLead([result], lead)
    for secret in others:
        shares += context.MultipartyDecryptMain([result], secret)
    slots: list[float] = context.MultipartyDecryptFusion(shares).GetRealPackedValue()
    return slots


def main() -> None:
    request: Request = json.load(sys.stdin)
    library = OpenFheContext(request, sys.argv[1], int(sys.argv[2]))
    seconds = []
    for _ in range(WARM_UPS + request["repetitions"]):
        openfhe.ClearEvalMultKeys()
        columns = [random_slots(request) for _ in range(3)]
        start = time.perf_counter()
        found = multiply_add(library.context, columns)
        seconds.append(time.perf_counter() - start)
        slots = zip(*columns, found, strict=True)
        if not all(abs(x * y + z - result) < TOLERANCE for x, y, z, result in slots):
            sys.exit("the timed result is wrong")
    print_timing(library, seconds)


if __name__ == "__main__":
    main()
