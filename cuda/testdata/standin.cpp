// A strict stand-in for libcuda.so.1, for tests: it runs the kernels' own source on the CPU, and fails any misuse.
// Work waits in its stream until someone waits for it. Blocks and independent nodes run in a shuffled order.
// Fresh memory holds NaNs, and ends at a page that cannot be touched. Releasing the context fails if anything leaked.
// STANDIN_VERSION, STANDIN_DEVICES, STANDIN_CAPABILITY and STANDIN_BYTES in the environment describe the machine.
#undef _FORTIFY_SOURCE  // which forbids a jump to another stack
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "threads.h"

#include "../driver.h"
#include "../kernels.cu"

using Kernel = void (*)(const Block *, const Op *, Fault *);
struct CUctx_st { int users; };
struct CUfunc_st { Kernel run; std::string entry; };
struct CUmod_st { std::string ptx; std::map<std::string, CUfunc_st> functions; };
struct CUstream_st { std::vector<std::function<const char *()>> queue; };
struct CUgraphNode_st { Kernel run; unsigned grid, threads; CUdeviceptr arguments[3]; std::set<size_t> after; };
struct CUgraph_st { std::vector<CUgraphNode> nodes; };
struct CUgraphExec_st { std::vector<CUgraphNode_st> nodes; };

enum { INVALID_VALUE = 1, INVALID_DEVICE = 101, NOT_FOUND = 500, MISUSE = 999 };

static std::mutex lock;
static bool started;
static CUctx_st primary;
static thread_local std::vector<CUcontext> current;
static std::map<const void *, std::string> handles;
static std::map<CUdeviceptr, size_t> allocations;
static size_t used;
static std::mt19937 chance(1);

static long setting(const char *name, long usual) { return getenv(name) ? atol(getenv(name)) : usual; }
static size_t capacity() { return setting("STANDIN_BYTES", 4L << 30); }

static CUresult misuse(const char *function, const char *what) {
	fprintf(stderr, "stand-in: %s: %s\n", function, what);
	return MISUSE;
}

#define REQUIRE(condition) if (!(condition)) return misuse(__func__, #condition)
#define STARTED std::lock_guard guard(lock); REQUIRE(started)
#define CURRENT STARTED; REQUIRE(primary.users > 0 && !current.empty())

template <class T> static CUresult create(T **handle, T value = {}) {
	handles[*handle = new T(value)] = typeid(T).name();
	return 0;
}

template <class T> static bool alive(T *handle) { return handles.count(handle) && handles[handle] == typeid(T).name(); }

template <class T> static CUresult destroy(T *handle) {
	REQUIRE(alive(handle));
	handles.erase(handle);
	delete handle;
	return 0;
}

static bool allocated(CUdeviceptr address, size_t bytes) {
	auto above = allocations.upper_bound(address);
	return above != allocations.begin() && (--above, address + bytes <= above->first + above->second);
}

static CUresult enqueue(CUstream stream, std::function<const char *()> work) {
	REQUIRE(alive(stream));
	stream->queue.push_back(work);
	return 0;
}

static const char *launch(const CUgraphNode_st &node) {
	static const CUgraphNode_st *running;
	running = &node;
	const CUdeviceptr *a = node.arguments;
	if (!allocated(a[0], node.grid * sizeof(Block)) || !allocated(a[2], sizeof(Fault))) return "a parameter is out of bounds";
	std::vector<unsigned> order(node.grid);
	std::iota(order.begin(), order.end(), 0);
	std::shuffle(order.begin(), order.end(), chance);
	for (unsigned index : order) {
		const Block &block = ((Block *)a[0])[blockIdx.x = index];
		if (!allocated(a[1], (block.first + block.count) * sizeof(Op))) return "a block's ops are out of bounds";
		auto kernel = [] { running->run((Block *)running->arguments[0], (Op *)running->arguments[1], (Fault *)running->arguments[2]); };
		if (const char *wrong = threads::run_block(kernel, node.threads, chance() % 2)) return wrong;
	}
	return nullptr;
}

static const char *run_graph(CUgraphExec exec) {
	if (!alive(exec)) return "a graph was destroyed before it ran";
	bool latest_first = chance() % 2;
	for (std::set<size_t> done; done.size() < exec->nodes.size();) {
		std::vector<size_t> ready;
		for (size_t i = 0; i < exec->nodes.size(); i++) {
			const auto &after = exec->nodes[i].after;
			if (!done.count(i) && std::includes(done.begin(), done.end(), after.begin(), after.end())) ready.push_back(i);
		}
		size_t next = latest_first ? ready.back() : ready[chance() % ready.size()];
		if (const char *wrong = launch(exec->nodes[next])) return wrong;
		done.insert(next);
	}
	return nullptr;
}

static size_t occurrences(const std::string &text, const char *word) {
	size_t count = 0;
	for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) count++;
	return count;
}

// The pages of an allocation, without the guard on either side.
static size_t page() { return sysconf(_SC_PAGESIZE); }
static size_t whole_pages(size_t bytes) { return (bytes + page() - 1) / page() * page(); }

extern "C" {
#define DECLARE(name, version, parameters, arguments) CUresult name##version parameters;
WITHOUT_CONTEXT(DECLARE)
IN_CONTEXT(DECLARE)

CUresult cuDriverGetVersion(int *version) { return *version = setting("STANDIN_VERSION", 12000), 0; }
CUresult cuGetErrorString(CUresult code, const char **text) { return *text = code == MISUSE ? "misuse" : "a failure", 0; }

CUresult cuInit(unsigned flags) {
	std::lock_guard guard(lock);
	REQUIRE(flags == 0);
	if (setting("STANDIN_DEVICES", 1) == 0) return ERROR_NO_DEVICE;
	return started = true, 0;
}

CUresult cuDeviceGetCount(int *count) { STARTED; return *count = setting("STANDIN_DEVICES", 1), 0; }
CUresult cuDeviceGet(CUdevice *device, int number) { STARTED; return *device = number, number < setting("STANDIN_DEVICES", 1) ? 0 : INVALID_DEVICE; }
CUresult cuDeviceGetName(char *name, int size, CUdevice) { STARTED; return snprintf(name, size, "Stand-in"), 0; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
	STARTED;
	REQUIRE(which == DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR || which == DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
	long capability = setting("STANDIN_CAPABILITY", 61);
	return *value = which == DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? capability / 10 : capability % 10, 0;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) { STARTED; return primary.users++, *context = &primary, 0; }

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice) {
	STARTED;
	REQUIRE(primary.users > 0);
	REQUIRE(--primary.users > 0 || (handles.empty() && allocations.empty()));
	return 0;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) { STARTED; REQUIRE(context == &primary && current.empty()); return current.push_back(context), 0; }
CUresult cuCtxPopCurrent_v2(CUcontext *context) { CURRENT; return *context = current.back(), current.pop_back(), 0; }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
	CURRENT;
	REQUIRE(strstr((const char *)image, ".target sm_61") && strstr((const char *)image, ".version 8.0"));
	return create(module, {(const char *)image, {{"run_rows", {run_rows}}, {"run_products", {run_products}}, {"run_updates", {run_updates}}}});
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
	CURRENT;
	REQUIRE(alive(module));
	size_t start = module->ptx.find(std::string(".visible .entry ") + name + "(");
	if (start == std::string::npos || !module->functions.count(name)) return NOT_FOUND;
	*function = &module->functions[name];
	return (*function)->entry = module->ptx.substr(start, module->ptx.find('{', start) - start), 0;
}

CUresult cuModuleUnload(CUmodule module) { CURRENT; return destroy(module); }
CUresult cuMemGetInfo_v2(size_t *unused, size_t *total) { CURRENT; return *total = capacity(), *unused = *total - used, 0; }

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
	CURRENT;
	if (bytes == 0) return INVALID_VALUE;
	if (used + bytes > capacity()) return ERROR_OUT_OF_MEMORY;
	size_t size = whole_pages(bytes);
	char *start = (char *)mmap(nullptr, size + 2 * page(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page();
	REQUIRE(mprotect(start, size, PROT_READ | PROT_WRITE) == 0);
	memset(start, 0xff, size);
	return allocations[*address = (CUdeviceptr)(start + size - bytes)] = bytes, used += bytes, 0;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
	CURRENT;
	REQUIRE(allocations.count(address));
	size_t bytes = allocations[address], size = whole_pages(bytes);
	char *start = (char *)address + bytes - size;
	REQUIRE(std::all_of(start, (char *)address, [](char before) { return before == (char)0xff; }));
	munmap(start - page(), size + 2 * page());
	return allocations.erase(address), used -= bytes, 0;
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned word, size_t count, CUstream stream) {
	CURRENT;
	REQUIRE(allocated(to, 4 * count) && to % 4 == 0);
	return enqueue(stream, [=] { return std::fill_n((unsigned *)to, count, word), nullptr; });
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
	CURRENT;
	REQUIRE(allocated(to, bytes));
	return enqueue(stream, [=] { return memcpy((void *)to, from, bytes), nullptr; });
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
	CURRENT;
	REQUIRE(allocated(from, bytes));
	return enqueue(stream, [=] { return memcpy(to, (void *)from, bytes), nullptr; });
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) { CURRENT; REQUIRE(flags == STREAM_NON_BLOCKING); return create(stream); }

CUresult cuStreamSynchronize(CUstream stream) {
	CURRENT;
	REQUIRE(alive(stream));
	for (auto &work : decltype(stream->queue)(std::move(stream->queue)))
		if (const char *wrong = work()) return misuse(__func__, wrong);
	return 0;
}

CUresult cuStreamDestroy_v2(CUstream stream) { CURRENT; REQUIRE(alive(stream) && stream->queue.empty()); return destroy(stream); }
CUresult cuGraphCreate(CUgraph *graph, unsigned flags) { CURRENT; REQUIRE(flags == 0); return create(graph); }

CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count, const KernelNodeParams *p) {
	CURRENT;
	REQUIRE(alive(graph) && (count == 0) == (after == nullptr) && p->func && p->kernelParams && !p->extra && !p->kern && !p->ctx);
	REQUIRE(p->gridDimX > 0 && p->gridDimX < 1u << 31 && p->gridDimY == 1 && p->gridDimZ == 1 && p->sharedMemBytes == 0);
	REQUIRE(p->blockDimY == 1 && p->blockDimZ == 1 && p->blockDimX <= threads::MOST);
	const std::string &entry = p->func->entry;
	REQUIRE(occurrences(entry, (".maxntid " + std::to_string(p->blockDimX) + ", 1, 1").c_str()) == 1);
	REQUIRE(occurrences(entry, ".param ") == 3 && occurrences(entry, ".param .u64 ") == 3);
	CUgraphNode_st made = {p->func->run, p->gridDimX, p->blockDimX};
	for (int i = 0; i < 3; i++) made.arguments[i] = *(CUdeviceptr *)p->kernelParams[i];
	for (size_t i = 0; i < count; i++) {
		size_t earlier = std::find(graph->nodes.begin(), graph->nodes.end(), after[i]) - graph->nodes.begin();
		REQUIRE(earlier < graph->nodes.size() && made.after.insert(earlier).second);
	}
	return create(node, made), graph->nodes.push_back(*node), 0;
}

CUresult cuGraphDestroy(CUgraph graph) {
	CURRENT;
	REQUIRE(alive(graph));
	for (CUgraphNode node : graph->nodes) destroy(node);
	return destroy(graph);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
	CURRENT;
	REQUIRE(alive(graph) && flags == 0);
	create(exec);
	for (CUgraphNode node : graph->nodes) (*exec)->nodes.push_back(*node);
	return 0;
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) { CURRENT; REQUIRE(alive(exec)); return enqueue(stream, [=] { return run_graph(exec); }); }
CUresult cuGraphExecDestroy(CUgraphExec exec) { CURRENT; return destroy(exec); }
}
