package main

import (
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/multiparty"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
	"github.com/tuneinsight/lattigo/v6/utils/sampling"
)

// These constants and the steps below mirror core/ckks/src/compute/multiparty/bench.rs.
const (
	jointParties   = 3
	jointFloodBits = 20
)

// jointParty is the memory that one party works in.
type jointParty struct {
	secret, ephemeral *rlwe.SecretKey
	public            multiparty.PublicKeyGenShare
	first, second     multiparty.RelinearizationKeyGenShare
	input             *rlwe.Ciphertext
	decryption        multiparty.KeySwitchShare
}

// prepareJoint allocates all that it can off the clock. The function that it gives computes
// x*y + z of one column from each party, under a new joint key.
func prepareJoint(params ckks.Parameters) func(columns [jointParties][]float64) []float64 {
	top, generator, encoder := params.MaxLevel(), rlwe.NewKeyGenerator(params), ckks.NewEncoder(params)
	public, key := multiparty.NewPublicKeyGenProtocol(params), rlwe.NewPublicKey(params)
	relinearisation, productKey := multiparty.NewRelinearizationKeyGenProtocol(params), rlwe.NewRelinearizationKey(params)
	decryption, zero := floodedDecryption(params, jointFloodBits)
	encryptor, evaluator := rlwe.NewEncryptor(params, key), ckks.NewEvaluator(params, rlwe.NewMemEvaluationKeySet(productKey))
	product, result := ckks.NewCiphertext(params, 1, top), ckks.NewCiphertext(params, 1, top-1)
	plaintext, found := ckks.NewPlaintext(params, top), make([]float64, params.MaxSlots())
	// At this scale a rescaled product has the scale of an input, and so adding them costs least.
	plaintext.Scale = rlwe.NewScale(params.Q()[top])
	var parties [jointParties]*jointParty
	for i := range parties {
		party := jointParty{secret: rlwe.NewSecretKey(params), public: public.AllocateShare()}
		party.ephemeral, party.first, party.second = relinearisation.AllocateShare()
		party.input, party.decryption = ckks.NewCiphertext(params, 1, top), decryption.AllocateShare(top-1)
		parties[i] = &party
	}
	sum, others := parties[0], parties[1:]
	common := func() multiparty.CRS { return must(sampling.NewKeyedPRNG([]byte("common"))) }

	return func(columns [jointParties][]float64) []float64 {
		// As in Tacit, each party expands the common polynomials, and the public key's is expanded once more.
		for _, party := range parties {
			stream := common()
			generator.GenSecretKey(party.secret)
			public.GenShare(party.secret, public.SampleCRP(stream), &party.public)
			relinearisation.GenShareRoundOne(party.secret, relinearisation.SampleCRP(stream), party.ephemeral, &party.first)
		}
		for _, party := range others {
			public.AggregateShares(sum.public, party.public, &sum.public)
			relinearisation.AggregateShares(sum.first, party.first, &sum.first)
		}
		public.GenPublicKey(sum.public, public.SampleCRP(common()), key)

		for i, party := range parties {
			relinearisation.GenShareRoundTwo(party.ephemeral, party.secret, sum.first, &party.second)
			check(encoder.Encode(columns[i], plaintext))
			check(encryptor.Encrypt(plaintext, party.input))
		}
		for _, party := range others {
			relinearisation.AggregateShares(sum.second, party.second, &sum.second)
		}
		relinearisation.GenRelinearizationKey(sum.first, sum.second, productKey)

		check(evaluator.MulRelin(parties[0].input, parties[1].input, product))
		check(evaluator.Rescale(product, result))
		check(evaluator.Add(result, parties[2].input, result))

		for _, party := range parties {
			decryption.GenShare(party.secret, zero, result, &party.decryption)
		}
		for _, party := range others {
			check(decryption.AggregateShares(sum.decryption, party.decryption, &sum.decryption))
		}
		decryption.KeySwitch(result, sum.decryption, result)
		// Under the zero key, the first part is the plaintext.
		check(encoder.Decode(result.Plaintext(), found))
		return found
	}
}

// timeJoint gives the median time of a whole run, from the parties' secrets to the opened result.
func timeJoint(in benchRequest) (*timing, error) {
	params, err := in.parameters()
	if err != nil {
		return nil, err
	}
	run := prepareJoint(params)
	// Garbage is collected only between runs, off the clock.
	debug.SetGCPercent(-1)
	ms := make([]float64, warmUps+in.Repetitions)
	for i := range ms {
		x, y, z := randomSlots(params), randomSlots(params), randomSlots(params)
		runtime.GC()
		start := time.Now()
		found := run([...][]float64{x, y, z})
		ms[i] = 1000 * time.Since(start).Seconds()
		for at := range found {
			if math.Abs(found[at]-(x[at]*y[at]+z[at])) > tolerance {
				return nil, errors.New("the timed result is wrong")
			}
		}
	}
	return medianTiming(params, ms), nil
}
