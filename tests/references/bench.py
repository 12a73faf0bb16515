"""Compares Tacit's multiply, relinearise and rescale with other libraries', on one thread each."""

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
    ratios: dict[str, float]
    hardware: object


def time_reference(name: str, request: Request) -> Timing:
    timing: Timing = json.loads(
        subprocess.check_output(
            REFERENCES[name],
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
    # The libraries take turns, so that a busy spell on the machine slows them all alike.
    for _ in range(rounds):
        ours.append(json.loads(subprocess.check_output(command)))
        for degree, chain in CHAINS.items():
            request = Request(degree=degree, chain=chain, special=SPECIAL, repetitions=repetitions)
            for name in REFERENCES:
                theirs[name, degree].append(time_reference(name, request))

    mul_ms = {degree: median(run["mul_ms"][str(degree)] for run in ours) for degree in CHAINS}
    references = {
        name: {degree: median_timing(theirs[name, degree]) for degree in CHAINS}
        for name in REFERENCES
    }
    ratios = {name: median(run["ratios"][name] for run in ours) for name in ours[0]["ratios"]}
    for degree in CHAINS:
        fastest = min(timings[degree]["ms"] for timings in references.values())
        ratios[f"vs_fastest_{degree}"] = fastest / mul_ms[degree]
    return Report(mul_ms=mul_ms, references=references, ratios=ratios, hardware=ours[0]["hardware"])


def print_table(report: Report) -> None:
    def row(label: str, cells: list[str]) -> None:
        print(f"{label:<32}" + "".join(f"{cell:>12}" for cell in cells))

    row("Multiply, relinearise, rescale", [f"N = {degree}" for degree in CHAINS])
    row("Tacit", [f"{ms:.3f} ms" for ms in report["mul_ms"].values()])
    for name, timings in report["references"].items():
        version = timings[min(CHAINS)]["version"]
        row(f"{name} {version}", [f"{timing['ms']:.3f} ms" for timing in timings.values()])
    ratios = (report["ratios"][f"vs_fastest_{degree}"] for degree in CHAINS)
    row("Fastest reference / Tacit", [f"{ratio:.2f}x" for ratio in ratios])
    print(f"Tacit on two threads, against one: {report['ratios']['two_threads_vs_one']:.2f}x")

    print("\nBits in the chain's primes + the special primes")
    for degree, chain in CHAINS.items():
        print(f"N = {degree}: {chain} + {[SPECIAL]}")
        for name, timings in report["references"].items():
            used = timings[degree]
            if (used["chain"], used["special"]) != (chain, [SPECIAL]):
                print(f"  but {name}: {used['chain']} + {used['special']}")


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
