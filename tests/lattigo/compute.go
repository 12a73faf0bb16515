package main

type computeInput struct {
	Secret     []int64
	Ciphertext blob
}

// decryptCompute gives every slot of a compute ciphertext.
func decryptCompute(in computeInput) ([]float64, error) {
	f, err := formatOf(in.Ciphertext)
	if err != nil {
		return nil, err
	}
	return decrypt(f.Parameters, in.Secret, f.unpackCiphertext(in.Ciphertext), f.MaxSlots())
}
