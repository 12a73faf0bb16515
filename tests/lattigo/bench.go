package main

import (
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/schemes/ckks"
)

// These constants and types mirror tests/references/timing.py.
const (
	warmUps   = 3
	tolerance = 1e-3
)

type benchRequest struct {
	Degree               uint
	Chain                []int
	Special, Repetitions int
}

type timing struct {
	Version string  `json:"version"`
	Chain   []int   `json:"chain"`
	Special []int   `json:"special"`
	Ms      float64 `json:"ms"`
}

func lattigoVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == "github.com/tuneinsight/lattigo/v6" {
				return module.Version
			}
		}
	}
	return "unknown"
}

func (in benchRequest) parameters() (ckks.Parameters, error) {
	return ckks.NewParametersFromLiteral(ckks.ParametersLiteral{
		LogN: bits.TrailingZeros(in.Degree), LogQ: in.Chain, LogP: []int{in.Special},
		LogDefaultScale: in.Chain[len(in.Chain)-1],
	})
}

// medianTiming leaves out the warm-ups at the start of ms.
func medianTiming(params ckks.Parameters, ms []float64) *timing {
	ms = slices.Sorted(slices.Values(ms[warmUps:]))
	return &timing{lattigoVersion(), params.LogQi(), params.LogPi(), ms[len(ms)/2]}
}

func randomSlots(params ckks.Parameters) []float64 {
	values := make([]float64, params.MaxSlots())
	for i := range values {
		values[i] = 2*rand.Float64() - 1
	}
	return values
}

// encryptRandom gives a full set of random slots, and their encryption at the top level.
func encryptRandom(params ckks.Parameters, secret *rlwe.SecretKey) ([]float64, *rlwe.Ciphertext, error) {
	values, plaintext := randomSlots(params), ckks.NewPlaintext(params, params.MaxLevel())
	if err := ckks.NewEncoder(params).Encode(values, plaintext); err != nil {
		return nil, nil, err
	}
	ciphertext, err := rlwe.NewEncryptor(params, secret).EncryptNew(plaintext)
	return values, ciphertext, err
}

// timeProduct gives the median time to multiply, relinearise and rescale two fresh ciphertexts.
func timeProduct(in benchRequest) (*timing, error) {
	params, err := in.parameters()
	if err != nil {
		return nil, err
	}
	generator := rlwe.NewKeyGenerator(params)
	secret := generator.GenSecretKeyNew()
	evaluator := ckks.NewEvaluator(params, rlwe.NewMemEvaluationKeySet(generator.GenRelinearizationKeyNew(secret)))
	left, a, leftErr := encryptRandom(params, secret)
	right, b, rightErr := encryptRandom(params, secret)
	if err := errors.Join(leftErr, rightErr); err != nil {
		return nil, err
	}

	// Rescaling in place would drop a row, which the next product would have to allocate again.
	product := ckks.NewCiphertext(params, 1, params.MaxLevel())
	rescaled := ckks.NewCiphertext(params, 1, params.MaxLevel()-1)
	// Otherwise the garbage from making keys would be collected on the clock.
	runtime.GC()
	ms := make([]float64, warmUps+in.Repetitions)
	for i := range ms {
		start := time.Now()
		if err := errors.Join(evaluator.MulRelin(a, b, product), evaluator.Rescale(product, rescaled)); err != nil {
			return nil, err
		}
		ms[i] = 1000 * time.Since(start).Seconds()
	}

	found := make([]float64, params.MaxSlots())
	if err := ckks.NewEncoder(params).Decode(rlwe.NewDecryptor(params, secret).DecryptNew(rescaled), found); err != nil {
		return nil, err
	}
	for i := range found {
		if math.Abs(found[i]-left[i]*right[i]) > tolerance {
			return nil, errors.New("the timed product is wrong")
		}
	}
	return medianTiming(params, ms), nil
}
