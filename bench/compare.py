"""Times lncast beside the peers, in turns, and prints the ratios. compare.sh sets up and calls this.

Each side's figure is its median over the rounds; the peer's is that of its fastest variant.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

PEERS = Path(__file__).parent / "peers"

Timings = Iterator[tuple[str, str, float]]  # our case's name, the peer's variant, milliseconds


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


# The times so far of each network's variants, by its script and options.
SEEN: dict[tuple[str, ...], dict[tuple[str, str], float]] = defaultdict(dict)


def network(name: str, propagations: str, modes: str, device: str, shape: str | None) -> Timings:
    """Each variant has a process of its own, since not every one can be compiled or captured on every device.

    One that took over a third longer than the fastest is not timed again.
    """
    options = ["--device", device]
    if shape:
        options += ["--shape", shape, "--epochs", "50" if device == "cpu" else "500"]
    seen = SEEN[name, *options]
    for propagation, mode in product(propagations.split(","), modes.split(",")):
        if seen.get((propagation, mode), 0) > 4 / 3 * min(seen.values(), default=0):
            continue
        try:
            text = output(sys.executable, PEERS / f"{name}.py", "--propagation", propagation, "--mode", mode, *options)
        except subprocess.CalledProcessError:
            print(f"the peer {name} {propagation} {mode} failed, and is left out", flush=True)
            continue
        (ms,) = re.findall(r" ms/epoch ([\d.]+)", text)
        seen[propagation, mode] = float(ms)
        for case in [f"epoch/{shape}"] if shape else ["epoch"] if name == "gcn" else ["epoch", "late-epoch"]:
            yield f"{name}/{case}", f"PyTorch {propagation} {mode}", float(ms)


def trees(shape: str | None) -> Timings:
    for variant, options in (("scikit-learn", []), ("oneDAL", ["--intelex"])):
        text = output(sys.executable, PEERS / "extratrees.py", *options, *(["--shape", shape] if shape else []))
        fit, predict = map(float, re.findall(r" ms ([\d.]+)", text))
        for case, ms in (("fit", fit), ("predict", predict), ("rows", predict)):
            yield f"trees/{case}" + (f"/{shape}" if shape else ""), variant, ms


def classifiers(shape: str | None) -> Timings:
    text = output(sys.executable, PEERS / "classifiers.py", *([shape] if shape else []))
    for name, library, ms in re.findall(r"(\S+) (\S+): fit ms ([\d.]+)", text):
        yield f"classifiers/{name}" + (f"/{shape}" if shape else ""), library, float(ms)


def gemm(shape: str | None) -> Timings:
    text = output(sys.executable, PEERS / "sgemm.py", *([shape] if shape else []))
    for m, n, k, rate in re.findall(r"m=(\d+) n=(\d+) k=(\d+) .* GFLOP/s (\d+)", text):
        yield f"gemm/{m},{n},{k}", "PyTorch (MKL)", 2e-6 * int(m) * int(n) * int(k) / float(rate)


GROUPS: dict[str, Callable[[str | None], Timings]] = {
    "resgcna": lambda shape: network("resgcna", "pyg,sparse,dense", "eager,compile", "cpu", shape),
    "hgcgan": lambda shape: network("hgcgan", "sparse,dense", "eager,compile", "cpu", shape),
    "gcn": lambda shape: network("gcn", "sparse", "eager,compile", "cpu", shape),
    "trees": trees,
    "classifiers": classifiers,
    "gemm": gemm,
}


HEADING = f"{'work':<32}{'lncast ms':>10}{'peer ms':>10}{'ratio':>8}  fastest peer"


def compare(time_peers: Callable[[], Timings], lncast: str | Path, device: str, rounds: int) -> list[float]:
    """Prints a row for each case that the peers time, and returns how many times faster lncast is at each."""
    ours: dict[str, list[float]] = defaultdict(list)
    theirs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for case, variant, ms in time_peers():
            theirs[case][variant].append(ms)
        if not theirs:
            sys.exit("no variant of the peer ran")
        for result in json.loads(output(lncast, "bench", "--device", device, "--format", "json", *theirs))["results"]:
            ours[result["name"]].append(result["ms"])
    ratios = []
    for case, variants in theirs.items():
        peer, variant = min((statistics.median(times), variant) for variant, times in variants.items())
        ms = statistics.median(ours[case])
        ratios.append(peer / ms)
        print(f"{case:<32}{ms:>10.3f}{peer:>10.3f}{peer / ms:>7.1f}x  {variant}", flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS), help=f"of {', '.join(GROUPS)}; or GROUP/SHAPE")
    parser.add_argument("--lncast", default="lncast", help="the binary")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if unknown := [group for group in args.groups if group.partition("/")[0] not in GROUPS]:
        parser.error(f"no such group: {', '.join(unknown)}")

    print(HEADING)
    for group in args.groups:
        name, _, shape = group.partition("/")
        compare(partial(GROUPS[name], shape or None), args.lncast, "cpu", args.rounds)


if __name__ == "__main__":
    main()
