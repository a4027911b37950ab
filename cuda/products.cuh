// run_products makes one TILE x TILE part of a matrix product in each block, a SLAB of its depth at a time.
// A product with few tiles is also cut along its depth. Its parts then wait in out[1], and the last block to take
// a ticket from out[2] adds them in their own order, whichever order they came in.

constexpr int PITCH = TILE + 4;           // keeps rows aligned for float4, and stores free of bank conflicts
constexpr int GROUPS = 4;                 // of threads that share out a slab's depth; a thread makes 4 x 4 sums
constexpr int AREA = TILE * TILE;
constexpr int SHARE = AREA / THREADS;     // the elements of a tile that a thread stores
constexpr int STRIDE = THREADS / TILE;    // between the depths that a thread fetches
static_assert(THREADS == GROUPS * AREA / 16 && GROUPS * AREA <= SLAB * PITCH, "the groups' sums must fit a slab");

// Fetch is a thread's share of an operand's slabs: every STRIDEth depth of one line, a row of A or a column of B.
struct Fetch {
	const float *start;
	int line, offset, step;
	bool inside;

	__device__ Fetch(const View &v, int line_step, int depth_step, int first_line, int lines) : step(depth_step) {
		// Neighbouring threads read neighbouring addresses, whichever way the operand lies.
		int thread = threadIdx.x;
		line = depth_step == 1 ? thread / STRIDE : thread % TILE;
		offset = depth_step == 1 ? thread % STRIDE : thread / TILE;
		inside = first_line + line < lines;
		start = pointer<float>(v) + (long long)(first_line + line) * line_step;
	}

	__device__ __forceinline__ void load(float *values, int from, int to) const {
		const float *next = start + (long long)(from + offset) * step;
#pragma unroll
		for (int u = 0; u < SLAB / STRIDE; u++, next += (long long)STRIDE * step)
			values[u] = inside && from + offset + u * STRIDE < to ? *next : 0;
	}

	__device__ __forceinline__ void store(float4 *slab, const float *values) const {
#pragma unroll
		for (int u = 0; u < SLAB / STRIDE; u++) ((float *)slab)[(offset + u * STRIDE) * PITCH + line] = values[u];
	}
};

// add_slab adds the product of depths [from, to) to the thread's share of the tile.
DEVICE void add_slab(float *totals, const Fetch &a, const Fetch &b, int from, int to) {
	__shared__ float4 slab_a[SLAB * PITCH / 4], slab_b[SLAB * PITCH / 4];
	float from_a[SLAB / STRIDE], from_b[SLAB / STRIDE];
	a.load(from_a, from, to);
	b.load(from_b, from, to);
	a.store(slab_a, from_a);
	b.store(slab_b, from_b);
	__syncthreads();

	const int thread = threadIdx.x, group = thread / (THREADS / GROUPS), down = thread / 8 % 8, across = thread % 8;
	float4 sums[4] = {};
#pragma unroll 4
	for (int k = group; k < to - from; k += GROUPS) {
		const float4 x = slab_a[k * (PITCH / 4) + down], y = slab_b[k * (PITCH / 4) + across];
		const float xs[4] = {x.x, x.y, x.z, x.w};
#pragma unroll
		for (int i = 0; i < 4; i++)
			sums[i] = {fmaf(xs[i], y.x, sums[i].x), fmaf(xs[i], y.y, sums[i].y), fmaf(xs[i], y.z, sums[i].z), fmaf(xs[i], y.w, sums[i].w)};
	}
	__syncthreads();

#pragma unroll
	for (int i = 0; i < 4; i++) slab_a[(group * AREA + (4 * down + i) * TILE) / 4 + across] = sums[i];
	__syncthreads();
#pragma unroll
	for (int u = 0; u < SHARE; u++) {
		const float *sum = (const float *)slab_a + thread + u * THREADS;
		totals[u] += (sum[0] + sum[AREA]) + (sum[2 * AREA] + sum[3 * AREA]);
	}
	__syncthreads();
}

// join hands in one part of a tile. If it is the last, join returns true, with the sum of all parts in totals.
DEVICE bool join(float *totals, const Op &op, int tile, int part, int parts) {
	__shared__ bool last;
	float *waiting = pointer<float>(op.out[1]) + (long long)tile * parts * AREA + threadIdx.x;
#pragma unroll
	for (int u = 0; u < SHARE; u++) waiting[part * AREA + u * THREADS] = totals[u];
	__threadfence();
	__syncthreads();
	// The last ticket also sets the counter back to 0, for the next run.
	if (threadIdx.x == 0) {
		last = atomicInc(pointer<unsigned>(op.out[2]) + tile, parts - 1) == (unsigned)parts - 1;
		__threadfence();
	}
	__syncthreads();
	if (!last) return false;
#pragma unroll
	for (int u = 0; u < SHARE; u++) totals[u] = 0;
#pragma unroll 4
	for (int p = 0; p < parts; p++)
#pragma unroll
		for (int u = 0; u < SHARE; u++) totals[u] += __ldcg(waiting + p * AREA + u * THREADS);  // past the block's own cache
	return true;
}

KERNEL(2) run_products(const Block *blocks, const Op *ops, Fault *) {
	const Block block = blocks[blockIdx.x];
	const Op &op = ops[block.first];
	const int span = op.count * SLAB, parts = (op.depth + span - 1) / span, part = block.index % parts;
	const int tile = block.index / parts, tiles_across = (op.cols + TILE - 1) / TILE;
	const int top = tile / tiles_across * TILE, left = tile % tiles_across * TILE;
	const Fetch a(op.in[0], op.in[0].row_step, op.in[0].col_step, top, op.rows);
	const Fetch b(op.in[1], op.in[1].col_step, op.in[1].row_step, left, op.cols);

	float totals[SHARE] = {};
	for (int from = part * span, end = min(from + span, op.depth); from < end; from += SLAB)
		add_slab(totals, a, b, from, min(from + SLAB, end));
	if (parts > 1 && !join(totals, op, tile, part, parts)) return;

	const int first = top + threadIdx.x / TILE, j = left + threadIdx.x % TILE;
	if (j >= op.cols) return;
#pragma unroll
	for (int u = 0; u < SHARE; u++)
		if (first + u * STRIDE < op.rows) totals[u] = finish(op, first + u * STRIDE, j, totals[u]);
	const View out = op.out[0];
#pragma unroll
	for (int u = 0; u < SHARE; u++)
		if (first + u * STRIDE < op.rows) Row(out, first + u * STRIDE)[j] = totals[u];
}
