package main

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

type computeInput struct {
	Secret []int64
	// In hex, in the format of docs/contributor/compute.md.
	Ciphertext string
}

// unpack fills row from the little-endian fields at the start of data, and returns the rest.
func unpack(row []uint64, data []byte, width int) []byte {
	for bit := range len(row) * width {
		row[bit/width] |= uint64(data[bit/8]>>(bit%8)&1) << (bit % width)
	}
	return data[len(row)*width/8:]
}

// decryptCompute gives every slot of a compute ciphertext.
func decryptCompute(in computeInput) ([]float64, error) {
	data, err := hex.DecodeString(in.Ciphertext)
	if err != nil {
		return nil, err
	}
	degree, primes := binary.LittleEndian.Uint32(data[1:]), make([]uint64, data[5]>>2)
	for i := range primes {
		primes[i] = binary.LittleEndian.Uint64(data[6+8*i:])
	}
	level, data := int(data[7+8*len(primes)]), data[8+8*len(primes):]

	chain := primes[:len(primes)-1]
	scale := float64(chain[len(chain)-1])
	for above := len(chain) - 1; above > level; above-- {
		scale = scale * scale / float64(chain[above])
	}
	params, err := ckks.NewParametersFromLiteral(ckks.ParametersLiteral{
		LogN: bits.TrailingZeros32(degree), Q: chain, LogDefaultScale: bits.Len64(chain[1]),
	})
	if err != nil {
		return nil, err
	}

	ciphertext := ckks.NewCiphertext(params, 1, level)
	ciphertext.Scale = rlwe.NewScale(scale)
	for _, part := range ciphertext.Value {
		for row, coefficients := range part.Coeffs {
			data = unpack(coefficients, data, bits.Len64(chain[row]))
		}
		params.RingQ().AtLevel(level).NTT(part, part)
	}
	return decrypt(params, in.Secret, ciphertext, params.MaxSlots())
}
