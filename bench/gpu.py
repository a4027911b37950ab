"""Checks and times the CUDA backend on a GPU. It needs PyTorch and two binaries, and no Go:

    go build -o .cache/lncast ./cmd/lncast && go test -c -o .cache/cuda.test ./cuda
    python bench/gpu.py [conformance sanitizer auc epochs spmm commands]

It ends with each goal's verdict, and exits with 1 if any was missed.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from compare import HEADING, PEERS, Timings, compare, network, output

MODELS = ("resgcna", "hgcgan")
SMALL, LARGE, TINY = "228,403,2588", "5714,423,10000", "40,36,200"

Verdicts = Iterator[tuple[str, bool | None]]  # a goal, and whether it was met; None if it could not be tried


class Checks:
    def __init__(self, binaries: Path, rounds: int, rehearsal: bool, data: str | None):
        self.lncast, self.tests = binaries.resolve() / "lncast", binaries.resolve() / "cuda.test"
        self.rounds, self.rehearsal = rounds, rehearsal
        self.peer_device, self.modes = ("cpu", "eager") if rehearsal else ("cuda", "graph,compile+graph")
        self.settings = ["--set", "epochs=1", "--set", "width=8"] if rehearsal else []
        self.folder = tempfile.TemporaryDirectory()
        self.data = ["--data", data] if data else ["--associations", self.pairs(TINY)] if rehearsal else []

    def pairs(self, shape: str) -> str:
        """Writes invented pairs in which every node appears and a few are common, and returns the file's name."""
        rows, columns, count = map(int, shape.split(","))
        draw = random.Random(1).random
        pairs = {(i % rows, i % columns) for i in range(max(rows, columns))}
        while len(pairs) < count:
            pairs.add((int(rows * draw() ** 3), int(columns * draw() ** 3)))
        path = Path(self.folder.name) / f"{rows}x{columns}.csv"
        path.write_text("lncrna,disease\n" + "".join(f"lnc{i},disease{j}\n" for i, j in sorted(pairs)))
        return str(path)

    def test(self, *wrapper: str) -> tuple[bool, str]:
        command = [*wrapper, str(self.tests), "-test.v", "-test.run", "^Test(Conformance|ModelsTrain.*)$/gpu"]
        environment = os.environ | {"LNCAST_GPU": "1"}
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        passed = done.returncode == 0 and len(re.findall(r"--- PASS: Test\w+/gpu ", done.stdout)) == 2
        print("passed" if passed else done.stdout[-6000:])
        return passed, done.stdout

    def conformance(self) -> Verdicts:
        yield "the conformance table passes, and both models train as on the CPU", self.test()[0]

    def sanitizer(self) -> Verdicts:
        program = shutil.which("compute-sanitizer")
        for tool in ("memcheck", "racecheck", "initcheck", "synccheck"):
            verdict = None
            if program:
                passed, said = self.test(program, "--tool", tool, "--error-exitcode", "1")
                verdict = None if "Device not supported" in said else passed
            yield f"compute-sanitizer's {tool} is clean", verdict

    def auc(self) -> Verdicts:
        for model in MODELS:
            command = ["evaluate", "--model", model, "--format", "json", *self.data, *self.settings, "--device"]
            cpu, gpu = (json.loads(output(self.lncast, *command, on))["results"][0]["auc"] for on in ("cpu", "cuda"))
            yield f"{model}'s AUC, {gpu:.4f}, is within 0.005 of the CPU's, {cpu:.4f}", abs(gpu - cpu) <= 0.005

    def epochs(self) -> Verdicts:
        goals = [("resgcna", None, 2.0), ("resgcna", LARGE, 1.5), ("hgcgan", None, 2.0)]
        if self.rehearsal:
            goals = [("resgcna", TINY, 2.0), ("hgcgan", "40,20,36,200,100,100", 2.0)]
        print(HEADING)
        for model, shape, goal in goals:
            peers = partial(network, model, "sparse,dense", self.modes, self.peer_device, shape)
            ratio = min(compare(peers, self.lncast, "cuda", self.rounds))
            yield f"{model}'s epoch at {shape or 'paper size'} is {ratio:.2f}x as fast (goal {goal}x)", ratio >= goal

    def sparse_peer(self, model: str, shape: str) -> Timings:
        text = output(sys.executable, PEERS / "spmm.py", model, shape, "--device", self.peer_device)
        yield f"{model}/spmm/{shape}", "torch.sparse.mm", float(text.split()[-1])

    def spmm(self) -> Verdicts:
        graphs = [("resgcna", SMALL), ("resgcna", LARGE), ("hgcgan", "861,432,4518")]
        print(HEADING)
        for model, shape in [(model, TINY) for model in MODELS] if self.rehearsal else graphs:
            (ratio,) = compare(partial(self.sparse_peer, model, shape), self.lncast, "cuda", self.rounds)
            yield f"SpMM on {model}'s graph at {shape} is {ratio:.2f}x as fast (goal 1x)", ratio >= 1

    def seconds(self, *arguments: str) -> float:
        times = []
        for _ in range(self.rounds):
            began = time.perf_counter()
            output(self.lncast, *arguments, *self.settings)
            times.append(time.perf_counter() - began)
        return statistics.median(times)

    def commands(self) -> Verdicts:
        print(f"{'predict, start-up included':<32}{'CPU s':>10}{'GPU s':>10}")
        for shape in [TINY] if self.rehearsal else [SMALL, "1499,492,6000", LARGE, "20000,1000,80000"]:
            for model in MODELS:
                command = ["predict", "--model", model, "--associations", self.pairs(shape), "--device"]
                cpu, gpu = (self.seconds(*command, device) for device in ("cpu", "cuda"))
                print(f"{model + ' ' + shape:<32}{cpu:>10.2f}{gpu:>10.2f}", flush=True)
        yield "whole commands are timed", True


PARTS = ["conformance", "sanitizer", "auc", "epochs", "spmm", "commands"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--binaries", type=Path, default=Path(__file__).parent.parent / ".cache", help="their folder")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data", help="lncast's --data, for the AUC; default: the built-in sample")
    parser.add_argument("--rehearse", action="store_true", help="try the script: tiny sizes, and the peers on the CPU")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")

    checks, verdicts = Checks(args.binaries, args.rounds, args.rehearse, args.data), []
    try:
        probe = output(checks.lncast, "bench", "hgcgan/spmm/9,7,20", "--time=0", "--device=cuda", "--format=json")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    print("on", json.loads(probe)["device"], "(a rehearsal: its figures mean nothing)" * args.rehearse)
    for part in args.parts:
        print(f"\n== {part}", flush=True)
        try:
            for verdict in getattr(checks, part)():
                verdicts.append(verdict)
        except subprocess.CalledProcessError as error:
            verdicts.append((f"{part}: {error}", False))
    print()
    for goal, met in verdicts:
        print(f"{'not run' if met is None else 'met' if met else 'MISSED':<9}{goal}")
    sys.exit(any(met is False for _, met in verdicts))


if __name__ == "__main__":
    main()
