package main

import (
	"encoding/binary"
	"math/big"
	"slices"
	"strconv"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/constraint"
	bn254 "github.com/consensys/gnark/constraint/bn254"
)

const (
	headerSection      = 1
	constraintsSection = 2
)

// cursor is the unread part of a file that `tacit` has just written, so nothing here checks lengths.
type cursor []byte

func (c *cursor) take(count int) cursor {
	taken := (*c)[:count]
	*c = (*c)[count:]
	return taken
}

func (c *cursor) u32() int { return int(binary.LittleEndian.Uint32(c.take(4))) }
func (c *cursor) u64() int { return int(binary.LittleEndian.Uint64(c.take(8))) }

func (c *cursor) element() *big.Int {
	digits := slices.Clone(c.take(fr.Bytes))
	slices.Reverse(digits)
	return new(big.Int).SetBytes(digits)
}

// readR1CS gives gnark the constraints of an iden3 `.r1cs` file unchanged, with no compiler between.
func readR1CS(file cursor) *bn254.R1CS {
	file.take(8) // The magic number and the version.
	sections := map[int]cursor{}
	for range file.u32() {
		kind := file.u32()
		sections[kind] = file.take(file.u64())
	}

	header := sections[headerSection]
	header.take(header.u32()) // The prime.
	variables, public := header.u32(), 1+header.u32()+header.u32()
	header.take(12) // The counts of named secrets and of labels.
	rows := header.u32()

	system := bn254.NewR1CS(rows)
	for at := range variables {
		if at < public {
			system.AddPublicVariable(strconv.Itoa(at))
		} else {
			system.AddSecretVariable(strconv.Itoa(at))
		}
	}
	body := sections[constraintsSection]
	combination := func() constraint.LinearExpression {
		terms := make(constraint.LinearExpression, body.u32())
		for at := range terms {
			variable := body.u32()
			terms[at] = system.MakeTerm(system.FromInterface(body.element()), variable)
		}
		return terms
	}
	blueprint := system.AddBlueprint(&constraint.BlueprintGenericR1C{})
	for range rows {
		system.AddR1C(constraint.R1C{L: combination(), R: combination(), O: combination()}, blueprint)
	}
	return system
}
