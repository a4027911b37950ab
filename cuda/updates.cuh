// run_updates changes UPDATE_SPAN elements of a variable, and of its optimiser's state, in each block.

// flush rounds denormal numbers to zero, as the CPU does.
DEVICE float flush(float x) { return fabsf(x) < 1.17549435e-38f ? 0 : x; }

KERNEL(4) run_updates(const Block *blocks, const Op *ops, Fault *) {
	constexpr int EACH = UPDATE_SPAN / THREADS;
	const Block block = blocks[blockIdx.x];
	const Op op = ops[block.first];
	const long long first = (long long)block.index * UPDATE_SPAN + threadIdx.x, left = (long long)op.rows * op.cols - first;
	const bool adam = op.code == OP_ADAM, assign = op.code == OP_ASSIGN;
	const float *grads = pointer<float>(op.in[0]) + first;
	float *weights = pointer<float>(op.out[0]) + first, *means = pointer<float>(op.out[1]) + first;
	float *squares = adam ? pointer<float>(op.out[2]) + first : means;

	float g[EACH] = {}, w[EACH] = {}, m[EACH] = {}, v[EACH] = {};
#pragma unroll
	for (int u = 0; u < EACH; u++) {
		if (u * THREADS >= left) continue;
		g[u] = grads[u * THREADS];
		if (!assign) w[u] = weights[u * THREADS], v[u] = squares[u * THREADS];
		if (adam) m[u] = means[u * THREADS];
	}

	Optimiser o = op.optimiser;
	if (adam) {
		// Both bias corrections fold into the rate and epsilon. expm1f keeps 1 - beta^step exact enough in float32.
		float step = truncf(Row(op.in[1], 0)[0]), second = sqrtf(-expm1f(step * o.log_beta2));
		o.rate *= second / -expm1f(step * o.log_beta1);
		o.epsilon *= second;
	}
#pragma unroll
	for (int u = 0; u < EACH; u++) {
		if (u * THREADS >= left) continue;
		if (assign) {
			weights[u * THREADS] = g[u];
			continue;
		}
		float direction = g[u], square = flush(o.beta2 * v[u] + o.rest2 * g[u] * g[u]);
		if (adam) means[u * THREADS] = direction = flush(o.beta1 * m[u] + o.rest1 * g[u]);
		float moved = w[u] - o.rate * direction / (sqrtf(square) + o.epsilon);
		squares[u * THREADS] = square;
		weights[u * THREADS] = moved > o.clip ? o.clip : moved < -o.clip ? -o.clip : moved;
	}
}
