"""torch.sparse.mm on a model's graph: the peer for resgcna/spmm and hgcgan/spmm.

    python spmm.py resgcna 228,403,2588 [--device cuda]

A run averages features along the links and back, ten times. On a GPU it is one CUDA graph.
"""

import argparse
import time

import torch

from resgcna import capture, gip, random_associations, top_k_graph

ROUND_TRIPS, RUNS = 10, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=["resgcna", "hgcgan"])
    parser.add_argument("shape", help="rows,columns,associations")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()

    matrix = random_associations(*map(int, args.shape.split(",")))
    graph, width = (top_k_graph(gip(matrix), 20), 128) if args.model == "resgcna" else (matrix, 64)
    links = torch.tensor(graph, device=args.device)
    there, back = ((m / m.sum(1, keepdim=True).clamp(min=1)).to_sparse_csr() for m in (links, links.T.contiguous()))
    features = torch.randn(links.shape[1], width, device=args.device)

    def propagate() -> torch.Tensor:
        x = features
        for _ in range(ROUND_TRIPS):
            x = torch.sparse.mm(back, torch.sparse.mm(there, x))
        return x

    run = propagate if args.device == "cpu" else capture(propagate)
    run()[0, 0].item()
    began = time.perf_counter()
    for _ in range(RUNS):
        result = run()
    result[0, 0].item()
    print(f"spmm {args.model} {args.shape} {args.device}: ms {1e3 * (time.perf_counter() - began) / RUNS:.4f}")


if __name__ == "__main__":
    main()
