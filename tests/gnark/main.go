// Command gnark times gnark's Groth16 prover beside Tacit's, on the same constraints, witness and threads.
//
// Its argument is the path of the program `tacit`. It prints one JSON value.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/consensys/gnark"
	"github.com/consensys/gnark/logger"
)

const (
	rounds = 5
	// As many as `tacit bench prover --quick` makes.
	proofsPerRound = 3
)

type report struct {
	Ratios      map[string]float64 `json:"ratios"`
	Version     string             `json:"gnark_version"`
	Threads     int                `json:"threads"`
	Constraints int                `json:"constraints"`
	Prove       float64            `json:"prove_ms"`
	Gnark       float64            `json:"prove_gnark_ms"`
	Solver      float64            `json:"of_which_solver_ms"`
}

// timeTacit gives the milliseconds that Tacit takes for a proof, on as many threads as gnark has.
func timeTacit(tacit string, options ...string) (float64, error) {
	command := exec.Command(tacit, append([]string{"bench", "prover", "--quick", "--json"}, options...)...)
	command.Env = append(os.Environ(), "RAYON_NUM_THREADS="+strconv.Itoa(runtime.GOMAXPROCS(0)))
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return 0, err
	}
	var timing report
	err = json.Unmarshal(output, &timing)
	return timing.Prove, err
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func millis(took time.Duration) float64 {
	return took.Seconds() * 1000
}

func compare(tacit string) error {
	folder, err := os.MkdirTemp("", "tacit-gnark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if _, err := timeTacit(tacit, "--export", folder); err != nil {
		return err
	}
	peer, err := newProver(folder)
	if err != nil {
		return err
	}

	// The provers take turns, so that a busy spell on the machine slows both alike.
	var ours, theirs, solver []float64
	for range rounds {
		own, err := timeTacit(tacit)
		if err != nil {
			return err
		}
		ours = append(ours, own)
		for range proofsPerRound {
			proved, proofErr := peer.timeProof()
			solved, solverErr := peer.timeSolver()
			if err := errors.Join(proofErr, solverErr); err != nil {
				return err
			}
			theirs, solver = append(theirs, millis(proved)), append(solver, millis(solved))
		}
	}

	return json.NewEncoder(os.Stdout).Encode(report{
		Ratios:      map[string]float64{"prove_vs_gnark": median(theirs) / median(ours)},
		Version:     gnark.Version.String(),
		Threads:     runtime.GOMAXPROCS(0),
		Constraints: peer.system.GetNbConstraints(),
		Prove:       median(ours),
		Gnark:       median(theirs),
		Solver:      median(solver),
	})
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gnark PATH-OF-TACIT")
	}
	logger.Disable()
	if err := compare(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
