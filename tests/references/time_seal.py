"""Times SEAL's multiplication for bench.py, through TenSEAL's direct bindings."""

import tenseal
from tenseal import sealapi

from timing import Request, answer


class Seal:
    def __init__(self, request: Request, left: list[float], right: list[float]) -> None:
        degree, sizes = request["degree"], [*request["chain"], request["special"]]
        primes = sealapi.CoeffModulus.Create(degree, sizes)
        parameters = sealapi.EncryptionParameters(sealapi.SCHEME_TYPE.CKKS)
        parameters.set_poly_modulus_degree(degree)
        parameters.set_coeff_modulus(primes)
        context = sealapi.SEALContext(parameters, True, sealapi.SEC_LEVEL_TYPE.TC128)

        header = sealapi.Serialization.SEALHeader()
        release = f"{header.version_major}.{header.version_minor}"
        self.version = f"{release} (TenSEAL {tenseal.__version__})"
        self.chain = [prime.bit_count() for prime in primes[:-1]]
        self.special = [primes[-1].bit_count()]

        generator = sealapi.KeyGenerator(context)
        self.keys = sealapi.RelinKeys()
        generator.create_relin_keys(self.keys)
        self.encoder = sealapi.CKKSEncoder(context)
        self.evaluator = sealapi.Evaluator(context)
        self.decryptor = sealapi.Decryptor(context, generator.secret_key())

        encryptor = sealapi.Encryptor(context, generator.secret_key())
        self.left, self.right, self.product = (sealapi.Ciphertext(context) for _ in range(3))
        for values, ciphertext in (left, self.left), (right, self.right):
            plaintext = sealapi.Plaintext()
            self.encoder.encode(values, 2.0 ** self.chain[-1], plaintext)
            encryptor.encrypt_symmetric(plaintext, ciphertext)

    def reset(self) -> None:
        # Switching to the modulus that a ciphertext already has is how these bindings copy it.
        self.evaluator.mod_switch_to(self.left, self.left.parms_id(), self.product)
        self.product.reserve(3)

    def multiply(self) -> None:
        self.evaluator.multiply_inplace(self.product, self.right)
        self.evaluator.relinearize_inplace(self.product, self.keys)
        self.evaluator.rescale_to_next_inplace(self.product)

    def decrypt(self) -> list[float]:
        assert (self.product.size(), self.product.coeff_modulus_size()) == (2, len(self.chain) - 1)
        plaintext = sealapi.Plaintext()
        self.decryptor.decrypt(self.product, plaintext)
        return list(self.encoder.decode_double(plaintext))


if __name__ == "__main__":
    answer(Seal)
