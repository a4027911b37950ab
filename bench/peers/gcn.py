"""A two-layer GCN node classifier: the peer for a model that the engine was not built around.

    python gcn.py --propagation sparse --mode eager,compile [--shape ...]

The first propagation is of fixed features, and so is done once, outside the timed epochs.
"""

import argparse
import time

import torch
import torch.nn.functional as F
from torch import nn

from resgcna import Step, random_associations


def make_step(shape: str, propagation: str, mode: str, device: str) -> Step:
    nodes, features, hidden, classes, links = map(int, shape.split(","))
    graph = torch.tensor(random_associations(nodes, nodes, links), device=device)
    graph /= graph.sum(1, keepdim=True).clamp(min=1)
    x = graph @ torch.randn(nodes, features, device=device)
    if propagation == "sparse":
        graph = graph.to_sparse_csr()
    labels = F.one_hot(torch.arange(nodes, device=device) % classes, classes).float()
    first, second = nn.Linear(features, hidden, device=device), nn.Linear(hidden, classes, device=device)
    optimiser = torch.optim.Adam([*first.parameters(), *second.parameters()], 0.01, fused=True)

    def loss() -> torch.Tensor:
        logits = torch.addmm(second.bias, graph, first(x).relu() @ second.weight.T)
        return F.binary_cross_entropy_with_logits(logits, labels)

    compute = torch.compile(loss) if mode == "compile" else loss

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        value = compute()
        value.backward()
        optimiser.step()
        return value.detach()

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shape", default="2708,256,64,7,10556", help="nodes,features,hidden,classes,links")
    parser.add_argument("--propagation", default="sparse")
    parser.add_argument("--mode", default="eager")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--epochs", type=int, default=300)
    args = parser.parse_args()
    for mode in args.mode.split(","):
        step = make_step(args.shape, args.propagation, mode, args.device)
        for _ in range(5):
            step().item()
        began = time.perf_counter()
        for _ in range(args.epochs):
            value = step()
        value.item()
        print(f"gcn {args.propagation} {mode}: ms/epoch {1e3 * (time.perf_counter() - began) / args.epochs:.4f}")


if __name__ == "__main__":
    main()
