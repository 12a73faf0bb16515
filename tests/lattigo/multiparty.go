package main

import (
	"bytes"
	"encoding/json"
	"log"
	"math"
	"os"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/multiparty"
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/ring/ringqp"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

// mixedSetup opens the dialogue with tests/tests/system/multiparty.rs.
type mixedSetup struct {
	Degree                    uint32
	Primes                    []uint64
	Parties, Steps, FloodBits int
	Columns                   [2][]float64
	PublicKeySeed             [32]byte
	// One for each digit, so their number gives the key's level.
	RelinearisationSeeds, RotationSeeds [][32]byte
}

// mixedRun is Lattigo's side of a run whose other parties are Tacit's.
type mixedRun struct {
	mixedSetup
	format
	secrets []*rlwe.SecretKey
	in      *json.Decoder
	out     *json.Encoder
}

// shareCodec converts one kind of share to and from Tacit's bytes.
type shareCodec[Share any] struct {
	write func(Share) blob
	read  func(blob) Share
}

// playParties makes joint keys with Tacit's parties, and opens one result from each library.
func playParties() {
	r := mixedRun{in: json.NewDecoder(os.Stdin), out: json.NewEncoder(os.Stdout)}
	check(r.in.Decode(&r.mixedSetup))
	r.format = must(newFormat(r.Degree, r.Primes))
	for range r.Parties {
		r.secrets = append(r.secrets, rlwe.NewKeyGenerator(r.Parameters).GenSecretKeyNew())
	}
	key := r.publicKey()
	keys := rlwe.NewMemEvaluationKeySet(r.relinearisationKey(), r.rotationKey())
	evaluator := ckks.NewEvaluator(r.Parameters, keys)

	product := must(evaluator.MulRelinNew(r.encrypt(key, r.Columns[0]), r.encrypt(key, r.Columns[1])))
	check(evaluator.Rescale(product, product))
	result := must(evaluator.RotateNew(product, r.Steps))
	r.open(r.unpackCiphertext(r.exchange([]blob{r.packCiphertext(result)})[0]))
	r.open(result)
}

// exchange answers Tacit's next message with ours.
func (r mixedRun) exchange(ours []blob) (theirs []blob) {
	check(r.in.Decode(&theirs))
	check(r.out.Encode(ours))
	return theirs
}

// gather has each party here make a share, and gives the sum of those and of Tacit's parties'.
func gather[Share any](r mixedRun, codec shareCodec[Share], generate func(party int) Share, add func(Share, Share, *Share)) Share {
	shares, ours := make([]Share, r.Parties), make([]blob, r.Parties)
	for party := range shares {
		shares[party] = generate(party)
		ours[party] = codec.write(shares[party])
	}
	for _, data := range r.exchange(ours) {
		shares = append(shares, codec.read(data))
	}
	for _, share := range shares[1:] {
		add(shares[0], share, &shares[0])
	}
	return shares[0]
}

// convention maps a polynomial of a share to Lattigo's form, and back to Tacit's.
type convention struct{ toLattigo, toTacit func(ringqp.Poly) ringqp.Poly }

// keyCodec is for the shares that allocate makes, which travel as their polys after header.
func keyCodec[Share any](f format, header blob, form convention, allocate func() Share, polys func(Share) []ringqp.Poly) shareCodec[Share] {
	write := func(share Share) blob {
		data := bytes.Clone(header)
		for _, poly := range polys(share) {
			data = f.pack(data, form.toTacit(poly))
		}
		return data
	}
	read := func(data blob) Share {
		body, ok := bytes.CutPrefix(data, header)
		if !ok {
			log.Fatalf("a share does not start with %x", header)
		}
		share := allocate()
		f.unpack(body, polys(share)...)
		for _, poly := range polys(share) {
			poly.Copy(form.toLattigo(poly))
		}
		return share
	}
	return shareCodec[Share]{write, read}
}

// montgomery is for the shares of public and rotation keys, which Lattigo holds in Montgomery form.
// It rotates after switching keys and Tacit before, so theirs also differ by the automorphism.
func (f format) montgomery(galois uint64) convention {
	convert := func(form func(ringqp.Ring, ringqp.Poly, ringqp.Poly), galois uint64) func(ringqp.Poly) ringqp.Poly {
		return func(poly ringqp.Poly) ringqp.Poly {
			ring := f.ringOf(poly)
			converted := ring.NewPoly()
			ring.AutomorphismNTT(poly, galois, converted)
			form(ring, converted, converted)
			return converted
		}
	}
	return convention{convert(ringqp.Ring.MForm, f.ModInvGaloisElement(galois)), convert(ringqp.Ring.IMForm, galois)}
}

func unchanged(poly ringqp.Poly) ringqp.Poly { return poly }

// common gives the polynomial of each digit of a key.
func (f format) common(seeds [][32]byte, form convention) (digits [][]ringqp.Poly) {
	for _, seed := range seeds {
		digits = append(digits, []ringqp.Poly{form.toLattigo(f.expand(seed, len(seeds)-1))})
	}
	return digits
}

func gadgetPolys(gadget rlwe.GadgetCiphertext) (polys []ringqp.Poly) {
	for _, digit := range gadget.Value {
		polys = append(polys, digit[0]...)
	}
	return polys
}

func (r mixedRun) publicKey() *rlwe.PublicKey {
	type Share = multiparty.PublicKeyGenShare
	protocol, form := multiparty.NewPublicKeyGenProtocol(r.Parameters), r.montgomery(1)
	common := multiparty.PublicKeyGenCRP{Value: form.toLattigo(r.expand(r.PublicKeySeed, r.MaxLevel()))}
	polys := func(share Share) []ringqp.Poly { return []ringqp.Poly{share.Value} }
	codec := keyCodec(r.format, r.header(r.MaxLevel(), kindPublicKeyShare), form, protocol.AllocateShare, polys)
	sum := gather(r, codec, func(party int) Share {
		share := protocol.AllocateShare()
		protocol.GenShare(r.secrets[party], common, &share)
		return share
	}, protocol.AggregateShares)
	key := rlwe.NewPublicKey(r.Parameters)
	protocol.GenPublicKey(sum, common, key)
	return key
}

func (r mixedRun) relinearisationKey() *rlwe.RelinearizationKey {
	type Share = multiparty.RelinearizationKeyGenShare
	protocol, form := multiparty.NewRelinearizationKeyGenProtocol(r.Parameters), convention{unchanged, unchanged}
	common := multiparty.RelinearizationKeyGenCRP{Value: r.common(r.RelinearisationSeeds, form)}
	round := func(kind byte, degree int, generate func(party int, share *Share)) Share {
		allocate := func() Share {
			return Share{GadgetCiphertext: *rlwe.NewGadgetCiphertext(r.Parameters, degree, r.MaxLevel(), 0, 0)}
		}
		polys := func(share Share) []ringqp.Poly { return gadgetPolys(share.GadgetCiphertext) }
		return gather(r, keyCodec(r.format, r.header(r.MaxLevel(), kind), form, allocate, polys), func(party int) Share {
			share := allocate()
			generate(party, &share)
			return share
		}, protocol.AggregateShares)
	}
	ephemeral := make([]*rlwe.SecretKey, r.Parties)
	first := round(kindFirstRelinearisation, 1, func(party int, share *Share) {
		ephemeral[party] = rlwe.NewSecretKey(r.Parameters)
		protocol.GenShareRoundOne(r.secrets[party], common, ephemeral[party], share)
	})
	second := round(kindSecondRelinearisation, 0, func(party int, share *Share) {
		protocol.GenShareRoundTwo(ephemeral[party], r.secrets[party], first, share)
	})
	key := rlwe.NewRelinearizationKey(r.Parameters)
	protocol.GenRelinearizationKey(first, second, key)
	return key
}

func (r mixedRun) rotationKey() *rlwe.GaloisKey {
	type Share = multiparty.GaloisKeyGenShare
	galois, level := r.GaloisElement(r.Steps), len(r.RotationSeeds)-1
	protocol, form := multiparty.NewGaloisKeyGenProtocol(r.Parameters), r.montgomery(galois)
	size := rlwe.EvaluationKeyParameters{LevelQ: &level}
	var common multiparty.GaloisKeyGenCRP
	common.Value = r.common(r.RotationSeeds, form)
	allocate := func() Share {
		share := protocol.AllocateShare(size)
		share.GaloisElement = galois
		return share
	}
	polys := func(share Share) []ringqp.Poly { return gadgetPolys(share.GadgetCiphertext) }
	header := r.header(level, kindRotationShare, byte(r.Steps), byte(r.Steps>>8))
	sum := gather(r, keyCodec(r.format, header, form, allocate, polys), func(party int) Share {
		share := allocate()
		check(protocol.GenShare(r.secrets[party], galois, common, &share))
		return share
	}, func(a, b Share, sum *Share) { check(protocol.AggregateShares(a, b, sum)) })
	key := rlwe.NewGaloisKey(r.Parameters, size)
	check(protocol.GenGaloisKey(sum, common, key))
	return key
}

func (r mixedRun) encrypt(key *rlwe.PublicKey, values []float64) *rlwe.Ciphertext {
	plaintext := ckks.NewPlaintext(r.Parameters, r.MaxLevel())
	plaintext.Scale = r.scale(r.MaxLevel())
	check(ckks.NewEncoder(r.Parameters).Encode(values, plaintext))
	return must(rlwe.NewEncryptor(r.Parameters, key).EncryptNew(plaintext))
}

// floodedDecryption switches to the zero key, with noise of deviation 2^floodBits in each share.
func floodedDecryption(params ckks.Parameters, floodBits int) (multiparty.KeySwitchProtocol, *rlwe.SecretKey) {
	sigma := math.Ldexp(1, floodBits)
	flood := ring.DiscreteGaussian{Sigma: sigma, Bound: 6 * sigma}
	return must(multiparty.NewKeySwitchProtocol(params, flood)), rlwe.NewSecretKey(params)
}

// open exchanges decryption shares of result, and prints the slots that Lattigo makes of them.
func (r mixedRun) open(result *rlwe.Ciphertext) {
	type Share = multiparty.KeySwitchShare
	protocol, zero := floodedDecryption(r.Parameters, r.FloodBits)
	codec := shareCodec[Share]{
		write: func(share Share) blob { return r.packWords(ringqp.Poly{Q: share.Value}) },
		read: func(data blob) Share {
			share := protocol.AllocateShare(result.Level())
			r.unpackWords(data, ringqp.Poly{Q: share.Value})
			return share
		},
	}
	sum := gather(r, codec, func(party int) Share {
		share := protocol.AllocateShare(result.Level())
		protocol.GenShare(r.secrets[party], zero, result, &share)
		return share
	}, func(a, b Share, sum *Share) { check(protocol.AggregateShares(a, b, sum)) })
	protocol.KeySwitch(result, sum, result)
	check(r.out.Encode(must(decrypt(r.Parameters, nil, result, r.MaxSlots()))))
}
