// Command lattigo decrypts a ledger ciphertext with Lattigo, an independent implementation of CKKS.
//
// It reads {"secret": [...], "c0": [...], "c1": [...]} and prints the amount in minor units.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"math/big"
	"os"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

const (
	modulus   = 0x1ffffffffe1001
	digits    = 16
	digitBits = 4
)

type input struct {
	Secret []int64
	C0, C1 []uint64
}

func decrypt(in input) (*big.Int, error) {
	params, err := ckks.NewParametersFromLiteral(ckks.ParametersLiteral{
		LogN: 11, Q: []uint64{modulus}, LogDefaultScale: 33,
	})
	if err != nil {
		return nil, err
	}
	ring := params.RingQ()

	secret := rlwe.NewSecretKey(params)
	for i, coefficient := range in.Secret {
		secret.Value.Q.Coeffs[0][i] = uint64(coefficient+modulus) % modulus
	}
	ring.NTT(secret.Value.Q, secret.Value.Q)
	ring.MForm(secret.Value.Q, secret.Value.Q)

	// The ledger keeps sixteen coefficients of c0. The rest stay zero, and decrypt to noise.
	ciphertext := ckks.NewCiphertext(params, 1, 0)
	ciphertext.IsBatched = false
	for i, part := range [][]uint64{in.C0, in.C1} {
		copy(ciphertext.Value[i].Coeffs[0], part)
		ring.NTT(ciphertext.Value[i], ciphertext.Value[i])
	}

	values := make([]float64, params.N())
	plaintext := rlwe.NewDecryptor(params, secret).DecryptNew(ciphertext)
	if err := ckks.NewEncoder(params).Decode(plaintext, values); err != nil {
		return nil, err
	}
	amount := new(big.Int)
	for i := digits - 1; i >= 0; i-- {
		amount.Lsh(amount, digitBits).Add(amount, big.NewInt(int64(math.Round(values[i]))))
	}
	return amount, nil
}

func main() {
	var in input
	if err := json.NewDecoder(os.Stdin).Decode(&in); err != nil {
		log.Fatal(err)
	}
	amount, err := decrypt(in)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(amount)
}
