package main

import (
	"math"
	"math/big"

	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

const (
	modulus   = 0x1ffffffffe1001
	digits    = 16
	digitBits = 4
)

type ledgerInput struct {
	Secret []int64
	C0, C1 []uint64
}

// decryptLedger gives the amount in a ledger ciphertext, in minor units.
func decryptLedger(in ledgerInput) (*big.Int, error) {
	params, err := ckks.NewParametersFromLiteral(ckks.ParametersLiteral{
		LogN: 11, Q: []uint64{modulus}, LogDefaultScale: 33,
	})
	if err != nil {
		return nil, err
	}
	ring := params.RingQ()

	// The ledger keeps sixteen coefficients of c0. The rest stay zero, and decrypt to noise.
	ciphertext := ckks.NewCiphertext(params, 1, 0)
	ciphertext.IsBatched = false
	for i, part := range [][]uint64{in.C0, in.C1} {
		copy(ciphertext.Value[i].Coeffs[0], part)
		ring.NTT(ciphertext.Value[i], ciphertext.Value[i])
	}

	values, err := decrypt(params, in.Secret, ciphertext, params.N())
	if err != nil {
		return nil, err
	}
	amount := new(big.Int)
	for i := digits - 1; i >= 0; i-- {
		amount.Lsh(amount, digitBits).Add(amount, big.NewInt(int64(math.Round(values[i]))))
	}
	return amount, nil
}
