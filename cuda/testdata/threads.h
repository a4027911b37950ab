// Enough of CUDA C++ to run kernels.cu on the CPU. Each thread of a block is a fibre, which runs until it meets
// a barrier or a warp's exchange. Threads take their turns forwards or backwards, so a missing barrier shows.
#include <math.h>
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cstring>

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static __attribute__((section("shared_memory")))
extern "C" char __start_shared_memory[], __stop_shared_memory[];

using std::max, std::min;
struct alignas(16) float4 { float x, y, z, w; };
static struct { unsigned x; } threadIdx, blockIdx;

namespace threads {

constexpr int LANES = 32, MOST = 1024, STACK = 64 << 10;
enum Waiting { FOR_WORK, AT_BARRIER, AT_EXCHANGE };

struct Fibre {
	jmp_buf place;
	Waiting waiting;
	unsigned mask;
	bool started;
};
static Fibre fibres[MOST];
static jmp_buf scheduler;
static unsigned offered[LANES], exchanged[LANES];
static void (*work)();

__attribute__((noinline)) static void wait(Waiting why) {
	fibres[threadIdx.x].waiting = why;
	if (!_setjmp(fibres[threadIdx.x].place)) _longjmp(scheduler, 1);
}

static void live() {
	for (;; wait(FOR_WORK)) work();
}

static void start(int thread) {
	alignas(64) static char stacks[MOST][STACK + 320];  // an odd size spreads their tops over the cache
	static ucontext_t context;
	getcontext(&context);
	context.uc_stack = {stacks[thread], 0, sizeof stacks[thread]};
	makecontext(&context, live, 0);
	fibres[thread].started = true;
	setcontext(&context);
}

__attribute__((noinline)) static void resume(int thread) {
	threadIdx.x = thread;
	if (_setjmp(scheduler)) return;
	if (!fibres[thread].started) start(thread);
	_longjmp(fibres[thread].place, 1);
}

// run_block returns what the threads did wrong, or null.
static const char *run_block(void (*kernel)(), int count, bool backwards) {
	work = kernel;
	memset(__start_shared_memory, 0xff, __stop_shared_memory - __start_shared_memory);
	auto turn = [&](int i, int of) { return backwards ? of - 1 - i : i; };
	do {
		for (int w = 0; w < count / LANES; w++) {
			int first = turn(w, count / LANES) * LANES;
			do {
				for (int lane = 0; lane < LANES; lane++) resume(first + turn(lane, LANES));
				for (int t = first; t < first + LANES; t++) {
					if (fibres[t].waiting != fibres[first].waiting) return "a warp's lanes wait for different things";
					if (fibres[t].waiting == AT_EXCHANGE && fibres[t].mask != ~0u) return "an exchange leaves out a lane";
				}
				memcpy(exchanged, offered, sizeof offered);
			} while (fibres[first].waiting == AT_EXCHANGE);
		}
		for (int t = 0; t < count; t += LANES)
			if (fibres[t].waiting != fibres[0].waiting) return "some warps skip a barrier";
	} while (fibres[0].waiting == AT_BARRIER);
	return nullptr;
}

static const unsigned *exchange(unsigned mask, unsigned value) {
	fibres[threadIdx.x].mask = mask, offered[threadIdx.x % LANES] = value;
	wait(AT_EXCHANGE);
	return exchanged;
}

}  // namespace threads

static void __syncthreads() { threads::wait(threads::AT_BARRIER); }
static void __threadfence() {}
static unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
static float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
static int __clz(int x) { return x ? __builtin_clz(x) : 32; }
static int __ffs(int x) { return __builtin_ffs(x); }
static float __ldcg(const float *p) { return *p; }
static void atomicMax(unsigned long long *p, unsigned long long x) { *p = max(*p, x); }

static unsigned atomicInc(unsigned *p, unsigned limit) {
	unsigned old = *p;
	*p = old >= limit ? 0 : old + 1;
	return old;
}

static float __shfl_sync(unsigned mask, float x, int lane) {
	return __int_as_float(threads::exchange(mask, __float_as_uint(x))[lane % threads::LANES]);
}

static float __shfl_xor_sync(unsigned mask, float x, int gap) { return __shfl_sync(mask, x, threadIdx.x ^ gap); }

static unsigned __ballot_sync(unsigned mask, bool vote) {
	const unsigned *votes = threads::exchange(mask, vote);
	unsigned ballot = 0;
	for (int lane = 0; lane < threads::LANES; lane++) ballot |= votes[lane] << lane;
	return ballot;
}
