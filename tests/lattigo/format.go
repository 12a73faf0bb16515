package main

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/ring/ringqp"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
	"golang.org/x/crypto/chacha20"
)

// The kinds of the byte format in docs/contributor/compute.md.
const (
	kindCiphertext            = 1
	kindPublicKeyShare        = 7
	kindRotationShare         = 8
	kindFirstRelinearisation  = 9
	kindSecondRelinearisation = 10
)

// blob is bytes, which JSON holds in hex.
type blob []byte

func (b blob) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, b), nil
}

func (b *blob) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

// format converts between Tacit's bytes, which hold coefficients, and Lattigo's values of an NTT.
type format struct{ ckks.Parameters }

// newFormat takes the chain's primes, and then the special one.
func newFormat(degree uint32, primes []uint64) (format, error) {
	special := len(primes) - 1
	params, err := ckks.NewParametersFromLiteral(ckks.ParametersLiteral{
		LogN: bits.TrailingZeros32(degree), Q: primes[:special], P: primes[special:],
		LogDefaultScale: bits.Len64(primes[1]),
	})
	return format{params}, err
}

// formatOf gives the format that data is in.
func formatOf(data blob) (format, error) {
	primes := make([]uint64, data[5]>>2)
	for i := range primes {
		primes[i] = binary.LittleEndian.Uint64(data[6+8*i:])
	}
	return newFormat(binary.LittleEndian.Uint32(data[1:]), primes)
}

// scale is the one that Tacit gives to everything at level.
func (f format) scale(level int) rlwe.Scale {
	scale := float64(f.Q()[f.MaxLevel()])
	for above := f.MaxLevel(); above > level; above-- {
		scale = scale * scale / float64(f.Q()[above])
	}
	return rlwe.NewScale(scale)
}

func (f format) header(level int, kind ...byte) blob {
	data := binary.LittleEndian.AppendUint32([]byte{1}, uint32(f.N()))
	data = append(data, byte(f.QPCount()<<2))
	for _, prime := range f.QP() {
		data = binary.LittleEndian.AppendUint64(data, prime)
	}
	return append(append(data, kind...), byte(level))
}

// ringOf gives the ring of poly, which has the special prime only if it is part of a key.
func (f format) ringOf(poly ringqp.Poly) ringqp.Ring {
	return f.RingQP().AtLevel(poly.LevelQ(), poly.LevelP())
}

// fill sets poly to the polynomial whose coefficients next gives, prime by prime.
func (f format) fill(poly ringqp.Poly, next func(prime uint64) uint64) {
	f.visit(poly, func(coefficient *uint64, prime uint64) { *coefficient = next(prime) })
	f.ringOf(poly).NTT(poly, poly)
}

// drain gives the coefficients of poly to take, prime by prime.
func (f format) drain(poly ringqp.Poly, take func(coefficient, prime uint64)) {
	ring := f.ringOf(poly)
	coefficients := ring.NewPoly()
	ring.INTT(poly, coefficients)
	f.visit(coefficients, func(coefficient *uint64, prime uint64) { take(*coefficient, prime) })
}

func (f format) visit(poly ringqp.Poly, visit func(entry *uint64, prime uint64)) {
	primes := append(f.Q()[:poly.LevelQ()+1], f.P()...)
	for at, row := range slices.Concat(poly.Q.Coeffs, poly.P.Coeffs) {
		for i := range row {
			visit(&row[i], primes[at])
		}
	}
}

// pack appends polys to a header.
func (f format) pack(data blob, polys ...ringqp.Poly) blob {
	var pending uint64
	var count int
	for _, poly := range polys {
		f.drain(poly, func(coefficient, prime uint64) {
			pending |= coefficient << count
			for count += bits.Len64(prime); count >= 8; count -= 8 {
				data, pending = append(data, byte(pending)), pending>>8
			}
		})
	}
	return data
}

// unpack fills polys from the bytes after a header.
func (f format) unpack(body blob, polys ...ringqp.Poly) {
	var pending uint64
	var count int
	for _, poly := range polys {
		f.fill(poly, func(prime uint64) uint64 {
			width := bits.Len64(prime)
			for ; count < width; count += 8 {
				pending, body = pending|uint64(body[0])<<count, body[1:]
			}
			coefficient := pending & (1<<width - 1)
			pending, count = pending>>width, count-width
			return coefficient
		})
	}
}

// expand gives the polynomial of seed, for a key of this level.
func (f format) expand(seed [32]byte, level int) ringqp.Poly {
	stream := must(chacha20.NewUnauthenticatedCipher(seed[:], make([]byte, chacha20.NonceSize)))
	poly := f.RingQP().AtLevel(level, 0).NewPoly()
	f.fill(poly, func(prime uint64) uint64 {
		for {
			var word [8]byte
			stream.XORKeyStream(word[:], word[:])
			if low := binary.LittleEndian.Uint64(word[:]) & (1<<bits.Len64(prime) - 1); low < prime {
				return low
			}
		}
	})
	return poly
}

func parts(ciphertext *rlwe.Ciphertext) []ringqp.Poly {
	return []ringqp.Poly{{Q: ciphertext.Value[0]}, {Q: ciphertext.Value[1]}}
}

func (f format) packCiphertext(ciphertext *rlwe.Ciphertext) blob {
	return f.pack(f.header(ciphertext.Level(), kindCiphertext), parts(ciphertext)...)
}

func (f format) unpackCiphertext(data blob) *rlwe.Ciphertext {
	start := len(f.header(0, kindCiphertext))
	ciphertext := ckks.NewCiphertext(f.Parameters, 1, int(data[start-1]))
	ciphertext.Scale = f.scale(ciphertext.Level())
	f.unpack(data[start:], parts(ciphertext)...)
	return ciphertext
}

// packWords gives a decryption share's bytes, which are whole words with no header.
func (f format) packWords(poly ringqp.Poly) (data blob) {
	f.drain(poly, func(coefficient, _ uint64) {
		data = binary.LittleEndian.AppendUint64(data, coefficient)
	})
	return data
}

func (f format) unpackWords(data blob, poly ringqp.Poly) {
	f.fill(poly, func(uint64) (word uint64) {
		word, data = binary.LittleEndian.Uint64(data), data[8:]
		return word
	})
}
