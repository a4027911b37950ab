#!/usr/bin/env bash
# Times lncast beside PyTorch and scikit-learn: bench/compare.sh [--rounds N] [resgcna hgcgan gcn trees classifiers gemm]
# It installs them with micromamba, unless PEERS names an environment that has them.
set -euo pipefail
cd "$(dirname "$0")/.."

peers=${PEERS:-$PWD/.cache/peers}
if [ ! -x "$peers/bin/python" ]; then
	micromamba create -y -q -p "$peers" -c conda-forge \
		python=3.12 pytorch-cpu pytorch_geometric 'scikit-learn=1.7' scikit-learn-intelex py-xgboost-cpu
fi
go build -o .cache/lncast ./cmd/lncast
"$peers/bin/python" bench/compare.py --lncast .cache/lncast "$@"
