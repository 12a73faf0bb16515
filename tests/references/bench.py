"""Compares Tacit's multiplication and its joint run with other libraries', on one thread each."""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from timing import Request, Timing

HERE = Path(__file__).resolve().parent
CHAINS = {8192: [50, 40, 40], 16384: [50] + 7 * [40]}
SPECIAL = 50
REFERENCES = {
    "OpenFHE": [sys.executable, "time_openfhe.py", "HYBRID"],
    "OpenFHE BV": [sys.executable, "time_openfhe.py", "BV"],
    "SEAL": [sys.executable, "time_seal.py"],
    "Lattigo": ["go", "run", "-C", "../lattigo", ".", "bench"],
}
# The parameters of the example `quote`.
JOINT_DEGREE, JOINT_CHAIN = 16384, 4 * [50]
JOINT_REFERENCES = {
    "OpenFHE": [sys.executable, "time_openfhe_joint.py", "HYBRID", "1"],
    # A second special prime halves the digits. One digit would be below 128-bit security.
    "OpenFHE two-digit": [sys.executable, "time_openfhe_joint.py", "HYBRID", "2"],
    "OpenFHE BV": [sys.executable, "time_openfhe_joint.py", "BV", "1"],
    "Lattigo": ["go", "run", "-C", "../lattigo", ".", "bench-joint"],
}
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "GOMAXPROCS": "1",
    # OpenFHE allocates as it goes, and would pay page faults if malloc gave memory back.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
}


class Report(TypedDict):
    """Tacit's own report, with the references' timings and the ratios to them added."""

    mul_ms: dict[int, float]
    references: dict[str, dict[int, Timing]]
    joint_ms: float
    joint_references: dict[str, Timing]
    ratios: dict[str, float]
    hardware: object


def time_reference(command: list[str], request: Request) -> Timing:
    timing: Timing = json.loads(
        subprocess.check_output(
            command,
            input=json.dumps(request).encode(),
            cwd=HERE,
            env=os.environ | ENVIRONMENT,
        )
    )
    return timing


def median_timing(timings: list[Timing]) -> Timing:
    return {**timings[0], "ms": median(timing["ms"] for timing in timings)}


def measure(tacit: Path, quick: bool) -> Report:
    rounds, repetitions = (3, 7) if quick else (7, 31)
    command = [str(tacit), "bench", "ckks", "--json", *(["--quick"] if quick else [])]
    ours: list[dict[str, Any]] = []
    theirs: dict[tuple[str, int], list[Timing]] = defaultdict(list)
    joint: dict[str, list[Timing]] = defaultdict(list)
    joint_request = Request(
        degree=JOINT_DEGREE, chain=JOINT_CHAIN, special=SPECIAL, repetitions=3 if quick else 11
    )
    # The libraries take turns, so that a busy spell on the machine slows them all alike.
    for _ in range(rounds):
        ours.append(json.loads(subprocess.check_output(command)))
        for name, reference in JOINT_REFERENCES.items():
            joint[name].append(time_reference(reference, joint_request))
        for degree, chain in CHAINS.items():
            request = Request(degree=degree, chain=chain, special=SPECIAL, repetitions=repetitions)
            for name, reference in REFERENCES.items():
                theirs[name, degree].append(time_reference(reference, request))

    mul_ms = {degree: median(run["mul_ms"][str(degree)] for run in ours) for degree in CHAINS}
    references = {
        name: {degree: median_timing(theirs[name, degree]) for degree in CHAINS}
        for name in REFERENCES
    }
    ratios = {name: median(run["ratios"][name] for run in ours) for name in ours[0]["ratios"]}
    for degree in CHAINS:
        fastest = min(timings[degree]["ms"] for timings in references.values())
        ratios[f"vs_fastest_{degree}"] = fastest / mul_ms[degree]
    joint_ms = median(run["joint_ms"] for run in ours)
    joint_references = {name: median_timing(timings) for name, timings in joint.items()}
    ratios["joint_vs_fastest"] = min(it["ms"] for it in joint_references.values()) / joint_ms
    return Report(
        mul_ms=mul_ms,
        references=references,
        joint_ms=joint_ms,
        joint_references=joint_references,
        ratios=ratios,
        hardware=ours[0]["hardware"],
    )


def row(label: str, cells: list[str]) -> None:
    print(f"{label:<36}" + "".join(f"{cell:>12}" for cell in cells))


def print_primes(degree: int, chain: list[int], timings: dict[str, Timing]) -> None:
    print(f"N = {degree}: {chain} + {[SPECIAL]}")
    for name, used in timings.items():
        if (used["chain"], used["special"]) != (chain, [SPECIAL]):
            print(f"  but {name}: {used['chain']} + {used['special']}")


def print_table(report: Report) -> None:
    row("Multiply, relinearise, rescale", [f"N = {degree}" for degree in CHAINS])
    row("Tacit", [f"{ms:.3f} ms" for ms in report["mul_ms"].values()])
    for name, timings in report["references"].items():
        version = timings[min(CHAINS)]["version"]
        row(f"{name} {version}", [f"{timing['ms']:.3f} ms" for timing in timings.values()])
    ratios = (report["ratios"][f"vs_fastest_{degree}"] for degree in CHAINS)
    row("Fastest reference / Tacit", [f"{ratio:.2f}x" for ratio in ratios])
    print(f"Tacit on two threads, against one: {report['ratios']['two_threads_vs_one']:.2f}x")

    print()
    row("A joint run of three parties", [f"N = {JOINT_DEGREE}"])
    row("Tacit", [f"{report['joint_ms']:.1f} ms"])
    for name, timing in report["joint_references"].items():
        row(f"{name} {timing['version']}", [f"{timing['ms']:.1f} ms"])
    row("joint_vs_fastest", [f"{report['ratios']['joint_vs_fastest']:.2f}x"])

    print("\nBits in the chain's primes + the special primes")
    for degree, chain in CHAINS.items():
        print_primes(degree, chain, {name: it[degree] for name, it in report["references"].items()})
    print_primes(JOINT_DEGREE, JOINT_CHAIN, report["joint_references"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tacit", type=Path, help="the tacit binary")
    parser.add_argument("--quick", action="store_true", help="take fewer samples")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    arguments = parser.parse_args()
    try:
        report = measure(arguments.tacit.absolute(), arguments.quick)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
    if arguments.json:
        print(json.dumps(report))
    else:
        print_table(report)
