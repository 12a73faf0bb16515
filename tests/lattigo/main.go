// Command lattigo decrypts Tacit's ciphertexts with Lattigo, an independent implementation of CKKS.
//
// Its argument is "ledger" or "compute", or "bench" to time Lattigo's own multiplication instead.
// It reads one JSON value, and prints one.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

// decrypt gives the first count values of ciphertext, under the secret with these coefficients.
func decrypt(params ckks.Parameters, coefficients []int64, ciphertext *rlwe.Ciphertext, count int) ([]float64, error) {
	secret := rlwe.NewSecretKey(params)
	for row, prime := range params.Q() {
		for i, coefficient := range coefficients {
			secret.Value.Q.Coeffs[row][i] = uint64(coefficient+int64(prime)) % prime
		}
	}
	params.RingQ().NTT(secret.Value.Q, secret.Value.Q)
	params.RingQ().MForm(secret.Value.Q, secret.Value.Q)

	values := make([]float64, count)
	plaintext := rlwe.NewDecryptor(params, secret).DecryptNew(ciphertext)
	return values, ckks.NewEncoder(params).Decode(plaintext, values)
}

func answer[In, Out any](solve func(In) (Out, error)) error {
	var in In
	if err := json.NewDecoder(os.Stdin).Decode(&in); err != nil {
		return err
	}
	out, err := solve(in)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(out)
}

func main() {
	err := errors.New("usage: lattigo ledger|compute|bench")
	switch os.Args[len(os.Args)-1] {
	case "ledger":
		err = answer(decryptLedger)
	case "compute":
		err = answer(decryptCompute)
	case "bench":
		err = answer(timeProduct)
	}
	if err != nil {
		log.Fatal(err)
	}
}
