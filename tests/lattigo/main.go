// Command lattigo checks Tacit against Lattigo, an independent implementation of CKKS.
//
// With the argument "ledger" or "compute" it decrypts a ciphertext of that scheme, and with "bench"
// or "bench-joint" it times Lattigo's own multiplication or joint run. Each of those reads one JSON
// value, and prints one. With "multiparty" it plays some of a joint run's parties, round by round.
package main

import (
	"encoding/json"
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

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	switch os.Args[len(os.Args)-1] {
	case "ledger":
		check(answer(decryptLedger))
	case "compute":
		check(answer(decryptCompute))
	case "multiparty":
		playParties()
	case "bench":
		check(answer(timeProduct))
	case "bench-joint":
		check(answer(timeJoint))
	default:
		log.Fatal("usage: lattigo ledger|compute|multiparty|bench|bench-joint")
	}
}
