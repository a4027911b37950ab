#!/usr/bin/env bash
# Compiles the kernels to PTX, and checks them and driver.h with NVIDIA's own tools. It needs no GPU.
# It installs the compiler with micromamba, at one version, so that the same source gives the same text.
set -euo pipefail
cd "$(dirname "$0")"

toolkit=$(cd .. && pwd)/.cache/cuda
if [ ! -x "$toolkit/bin/nvcc" ]; then
	micromamba create -y -q -p "$toolkit" -c conda-forge cuda-nvcc=12.0.76 cuda-cudart-dev=12.0
fi
host=$toolkit/bin/$(uname -m)-conda-linux-gnu

"$host-gcc" -fsyntax-only -Wall -Werror -I "$toolkit"/targets/*/include testdata/abi.c
"$toolkit/bin/nvcc" -ccbin "$host-g++" -std=c++17 -arch=compute_61 -Werror all-warnings -ptx kernels.cu -o kernels.ptx
# nvcc puts hashes of the source's place into the names of static variables.
sed -i -E 's/_INTERNAL_[0-9a-f]{8}_10_kernels_cu_[0-9a-f]{8}/_INTERNAL_00000000_10_kernels_cu_00000000/g' kernels.ptx
for chip in sm_61 sm_90; do
	"$toolkit/bin/ptxas" -arch $chip --warn-on-spills --warn-on-local-memory-usage -Werror "$@" kernels.ptx -o /dev/null
done
