// The three kernels. Each takes a table with the work of every block, so one launch serves many ops.
// The portable Go in package kernels defines what each op computes.

#include "ops.h"

#define DEVICE static __device__ __forceinline__
// A KERNEL gets the registers that let this many blocks share a multiprocessor. generate.sh fails if any spill.
#define KERNEL(blocks) extern "C" __global__ void __launch_bounds__(THREADS, blocks)

// A Fault records a bad row number: the count of rows in its high half, and the number's bits in its low half.
typedef unsigned long long Fault;

// A plain cast, since nvcc 12.0 never finishes this file with __cvta_global_to_generic here.
template <class T> DEVICE T *pointer(const View &v) { return (T *)v.address; }

// Row is one row of a View.
struct Row {
	float *start;
	int step;

	__device__ Row(const View &v, int i) : start(pointer<float>(v) + (long long)i * v.row_step), step(v.col_step) {}
	__device__ float &operator[](int j) const { return start[(long long)j * step]; }
};

// Unlike fmaxf, this lets a NaN through, so that a training that diverges is noticed.
DEVICE float relu(float x) { return x <= 0 ? 0 : x; }

// finish applies a product's bias, addend and ReLU to the sum for element (i, j).
DEVICE float finish(const Op &op, int i, int j, float sum) {
	if (op.in[2].address) sum += Row(op.in[2], i)[j];
	if (op.in[3].address) sum += Row(op.in[3], i)[j];
	return op.relu ? relu(sum) : sum;
}

#include "products.cuh"
#include "rows.cuh"
#include "updates.cuh"
