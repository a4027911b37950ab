// run_rows takes rows through a chain of ops. A team of whole warps shares each row, and a barrier follows each op.
// Any sum along a row is taken by one warp, or by each warp alike, so the size of a team changes no bit.

#include "random.cuh"

constexpr unsigned ALL_LANES = 0xffffffffu;

struct Team {
	int row, member, size;

	__device__ int lane() const { return member % WARP; }
	__device__ bool in_first_warp() const { return member < WARP; }

	// fill sets the team's row of the result. It computes several values before it stores one, so their loads overlap.
	template <class F> __device__ __forceinline__ void fill(const Op &op, F value, int output = 0) const {
		Row out(op.out[output], row);
		for (int cols = op.cols, j = member; j < cols; j += 4 * size) {
			float values[4];
#pragma unroll
			for (int u = 0; u < 4; u++) values[u] = j + u * size < cols ? value(j + u * size) : 0;
#pragma unroll
			for (int u = 0; u < 4; u++)
				if (j + u * size < cols) out[j + u * size] = values[u];
		}
	}

	// put sets one element of the team's row.
	__device__ void put(const View &out, int j, float value) const {
		if (member == 0) Row(out, row)[j] = value;
	}

	// sum gives every lane of a warp the same total of count terms.
	template <class F> __device__ __forceinline__ float sum(int count, F term) const {
		float total = 0;
#pragma unroll 4
		for (int j = lane(); j < count; j += WARP) total += term(j);
#pragma unroll
		for (int gap = WARP / 2; gap > 0; gap /= 2) total += __shfl_xor_sync(ALL_LANES, total, gap);
		return total;
	}
};

// decay returns exp(-|z|), bounded as on the CPU.
DEVICE float decay(float z) { return expf(fabsf(z) > 60 ? -60 : -fabsf(z)); }

DEVICE float sigmoid(float z) {
	float e = decay(z);
	return (z < 0 ? e : 1) / (1 + e);
}

DEVICE float float_of_rank(long long rank) { return rank < 0 ? -__int_as_float((int)-rank) : __int_as_float((int)rank); }

DEVICE void cutoff(const Op &op, Team team) {
	Row x(op.in[0], team.row);
	long long high = 0x7f7fffff, low = -high;
	while (low < high) {
		long long middle = (low + high) >> 1;
		float threshold = float_of_rank(middle);
		int above = (int)team.sum(op.cols, [&](int j) { return x[j] > threshold ? 1.0f : 0.0f; });
		if (above >= op.count) low = above > op.count ? middle + 1 : middle;
		if (above <= op.count) high = middle;
	}
	team.put(op.out[0], 0, float_of_rank(high));
}

DEVICE void norm(const Op &op, Team team) {
	Row x(op.in[0], team.row), residual(op.in[3], team.row);
	float gain = Row(op.in[1], team.row)[0], bias = Row(op.in[2], team.row)[0], n = op.cols;
	float mean = team.sum(op.cols, [&](int j) { return x[j]; }) / n;
	float variance = team.sum(op.cols, [&](int j) { return (x[j] - mean) * (x[j] - mean); }) / n;
	float inverse = 1 / sqrtf(variance + 1e-5f), scale = inverse * gain;
	team.fill(op, [&](int j) {
		float y = (x[j] - mean) * scale + bias;
		if (op.in[3].address) y += residual[j];
		return op.relu ? relu(y) : y;
	});
	team.put(op.out[1], 0, mean);
	team.put(op.out[1], 1, inverse);
}

DEVICE void norm_grad(const Op &op, Team team) {
	Row dy(op.in[0], team.row), x(op.in[1], team.row), stats(op.in[2], team.row);
	float mean = stats[0], inverse = stats[1], scale = inverse * Row(op.in[3], team.row)[0], n = op.cols;
	float sum = team.sum(op.cols, [&](int j) { return dy[j]; });
	float dot = team.sum(op.cols, [&](int j) { return dy[j] * (x[j] - mean); }) * inverse;
	float shift = sum / n, slope = dot * inverse / n;
	team.fill(op, [&](int j) { return scale * (dy[j] - shift - slope * (x[j] - mean)); });
	team.put(op.out[1], 0, dot);
	team.put(op.out[2], 0, sum);
}

DEVICE void small_product(const Op &op, Team team) {
	Row a(op.in[0], team.row);
	Row out(op.out[0], team.row);
	for (int j = team.member; j < op.cols; j += team.size) {
		float sum = 0;
#pragma unroll 16
		for (int k = 0; k < op.depth; k++) sum = fmaf(a[k], Row(op.in[1], k)[j], sum);
		out[j] = finish(op, team.row, j, sum);
	}
}

struct SparseRow {
	const Entry *entries;
	int count;
};

// sparse_row returns row i of the op's sparse matrix or, if it has a column of numbers, the row that the ith names.
// A bad number is reported, and names an empty row.
DEVICE SparseRow sparse_row(const Op &op, int i, Fault *fault) {
	if (op.in[IN_NUMBERS].address) {
		float number = Row(op.in[IN_NUMBERS], i)[0];
		if (!(number >= 0 && number < op.count && number == floorf(number))) {
			atomicMax(fault, (Fault)op.count << 32 | __float_as_uint(number));
			return {nullptr, 0};
		}
		i = (int)number;
	}
	const int *offsets = pointer<int>(op.in[IN_OFFSETS]);
	return {pointer<Entry>(op.in[IN_ENTRIES]) + offsets[i], offsets[i + 1] - offsets[i]};
}

DEVICE void sparse_mul(const Op &op, Team team, SparseRow a) {
	Row out(op.out[0], team.row);
	for (int j = team.member; j < op.cols; j += team.size) {
		float sum = 0;
#pragma unroll 8
		for (int p = 0; p < a.count; p++) {
			Entry e = a.entries[p];
			sum = fmaf(e.value, Row(op.in[0], e.col)[j], sum);
		}
		out[j] = sum;
	}
}

// find returns the row's entry in the given column, or null.
DEVICE const Entry *find(SparseRow a, int col) {
	int low = 0, high = a.count;
	while (low < high) {
		int middle = low + (high - low) / 2, found = a.entries[middle].col;
		if (found == col) return a.entries + middle;
		if (found < col) low = middle + 1;
		else high = middle;
	}
	return nullptr;
}

// scatter needs no atomics, since each row of the result looks for its own terms, and adds them in order.
DEVICE void scatter(const Op &op, Team team, Fault *fault) {
	for (int j = team.member; j - team.lane() < op.cols; j += team.size) {
		float sum = 0;
		for (int first = 0; first < op.depth; first += WARP) {
			int i = first + team.lane();
			const Entry *entry = i < op.depth ? find(sparse_row(op, i, fault), team.row) : nullptr;
			float value = entry ? entry->value : 0;
			for (unsigned lanes = __ballot_sync(ALL_LANES, entry != nullptr); lanes; lanes &= lanes - 1) {
				int lane = __ffs(lanes) - 1;
				float weight = __shfl_sync(ALL_LANES, value, lane);
				if (j < op.cols) sum = fmaf(weight, Row(op.in[0], first + lane)[j], sum);
			}
		}
		if (j < op.cols) Row(op.out[0], team.row)[j] = sum;
	}
}

// cross_entropy leaves the targets out of the slope: an OP_ADD_SPARSE_ROW follows.
DEVICE void cross_entropy(const Op &op, Team team, SparseRow targets) {
	Row z(op.in[0], team.row);
	team.fill(op, [&](int j) { return sigmoid(z[j]); }, 1);
	if (!team.in_first_warp()) return;
	float softplus = team.sum(op.cols, [&](int j) { return relu(z[j]) + log1pf(decay(z[j])); });
	float linear = team.sum(targets.count, [&](int p) { return targets.entries[p].value * z[targets.entries[p].col]; });
	team.put(op.out[0], 0, softplus - linear);
}

DEVICE void add_sparse_row(const Op &op, Team team, SparseRow a) {
	Row out(op.out[0], team.row);
	for (int p = team.member; p < a.count; p += team.size) out[a.entries[p].col] += op.factor * a.entries[p].value;
}

DEVICE void run_row(const Op &op, Team team, Fault *fault) {
	Row a(op.in[0], team.row), b(op.in[1], team.row);
	switch (op.code) {
	case OP_ADD: return team.fill(op, [&](int j) { return a[j] + b[j]; });
	case OP_SUB: return team.fill(op, [&](int j) { return a[j] - b[j]; });
	case OP_MUL: return team.fill(op, [&](int j) { return a[j] * b[j]; });
	case OP_DIV: return team.fill(op, [&](int j) { return a[j] / b[j]; });
	case OP_GATE: return team.fill(op, [&](int j) { float x = a[j]; return b[j] <= 0 ? 0 : x; });
	case OP_TIMES_SIGN: return team.fill(op, [&](int j) { float x = a[j]; return b[j] == 0 ? 0 : x * copysignf(1, b[j]); });
	case OP_SIGMOID_GRAD: return team.fill(op, [&](int j) { return a[j] * b[j] * (1 - b[j]); });
	case OP_COPY: return team.fill(op, [&](int j) { return a[j]; });
	case OP_ZERO: return team.fill(op, [](int) { return 0.0f; });
	case OP_SIGMOID: return team.fill(op, [&](int j) { return sigmoid(a[j]); });
	case OP_NORM: return norm(op, team);
	case OP_NORM_GRAD: return norm_grad(op, team);
	case OP_SMALL_PRODUCT: return small_product(op, team);
	case OP_SCATTER: return scatter(op, team, fault);
	case OP_SPARSE_MUL: return sparse_mul(op, team, sparse_row(op, team.row, fault));
	case OP_CROSS_ENTROPY: return cross_entropy(op, team, sparse_row(op, team.row, fault));
	case OP_ADD_SPARSE_ROW: return add_sparse_row(op, team, sparse_row(op, team.row, fault));
	case OP_UNIFORM: {
		Key key = stream(op);
		return team.fill(op, [&](int j) { return (threefry(key, j, team.row).a >> 8) / 16777216.0f; });
	}
	}
	if (!team.in_first_warp()) return;
	switch (op.code) {
	case OP_CUTOFF: return cutoff(op, team);
	case OP_CHOOSE: return team.put(op.out[0], 0, permute(stream(op), team.row, op.count));
	case OP_ROW_SUM: return team.put(op.out[0], 0, team.sum(op.cols, [&](int j) { return a[j]; }));
	case OP_ROW_DOT:
		return team.put(op.out[0], 0, finish(op, team.row, 0, team.sum(op.cols, [&](int j) { return a[j] * b[j]; })));
	}
}

KERNEL(3) run_rows(const Block *blocks, const Op *ops, Fault *fault) {
	// Ops are fetched many at a time, so that a chain does not wait for memory to learn what comes next.
	constexpr int AT_ONCE = 32;
	__shared__ Op chain[AT_ONCE];
	const Block block = blocks[blockIdx.x];
	const int thread = threadIdx.x;
	const Team team = {block.index * (THREADS / block.team) + thread / block.team, thread % block.team, block.team};
	for (int done = 0; done < block.count; done += AT_ONCE) {
		int count = min(AT_ONCE, block.count - done);
		for (int byte = 8 * thread; byte < count * (int)sizeof(Op); byte += 8 * THREADS)
			*(unsigned long long *)((char *)chain + byte) = *(const unsigned long long *)((const char *)(ops + block.first + done) + byte);
		__syncthreads();
		for (int i = 0; i < count; i++) {
			if (team.row < chain[i].rows) run_row(chain[i], team, fault);
			__syncthreads();
		}
	}
}
