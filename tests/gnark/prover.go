package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/consensys/gnark/backend/witness"
	bn254 "github.com/consensys/gnark/constraint/bn254"
)

// prover is gnark's Groth16, set up for one circuit and one witness.
type prover struct {
	system    *bn254.R1CS
	witness   witness.Witness
	inputs    fr.Vector
	proving   groth16.ProvingKey
	verifying groth16.VerifyingKey
}

// newProver reads the folder that `tacit bench prover --export` wrote.
func newProver(folder string) (*prover, error) {
	circuit, err := os.ReadFile(filepath.Join(folder, "transfer.r1cs"))
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(folder, "witness.json"))
	if err != nil {
		return nil, err
	}
	var assignment []fr.Element
	if err := json.Unmarshal(text, &assignment); err != nil {
		return nil, err
	}

	p := &prover{system: readR1CS(circuit)}
	// gnark supplies the constant one itself.
	p.inputs = assignment[1:p.system.GetNbPublicVariables()]
	values := make(chan any, len(assignment))
	for _, value := range assignment[1:] {
		values <- value
	}
	close(values)
	if p.witness, err = witness.New(fr.Modulus()); err != nil {
		return nil, err
	}
	if err := p.witness.Fill(len(p.inputs), p.system.GetNbSecretVariables(), values); err != nil {
		return nil, err
	}
	return p, groth16.Setup(p.system, &p.proving, &p.verifying)
}

// timeProof times one proof, and verifies it off the clock.
func (p *prover) timeProof() (time.Duration, error) {
	start := time.Now()
	proof, err := groth16.Prove(p.system, &p.proving, p.witness)
	took := time.Since(start)
	if err != nil {
		return 0, err
	}
	return took, groth16.Verify(proof, &p.verifying, p.inputs)
}

// timeSolver times the part of a proof that multiplies the matrices by the witness.
func (p *prover) timeSolver() (time.Duration, error) {
	start := time.Now()
	_, err := p.system.Solve(p.witness)
	return time.Since(start), err
}
