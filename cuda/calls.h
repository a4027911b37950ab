// Calls into a driver that is loaded at run time: call_cuInit(driver, 0), and so on.
#include <dlfcn.h>
#include <string.h>

#include "driver.h"

#define SPREAD(...) __VA_ARGS__

typedef struct {
#define FIELD(name, version, parameters, arguments) CUresult (*name) parameters;
	WITHOUT_CONTEXT(FIELD)
	IN_CONTEXT(FIELD)
	CUcontext context;
} Driver;

// load_driver returns the loader's complaint, or null. The library stays loaded, since it has threads of its own.
static inline const char *load_driver(const char *path, void **library, char *complaint, size_t size) {
	if ((*library = dlopen(path, RTLD_NOW | RTLD_LOCAL))) return NULL;
	return strncpy(complaint, dlerror(), size - 1);  // the original belongs to this thread
}

// find_functions returns the name of a symbol that the library lacks, or null.
static inline const char *find_functions(Driver *d, void *library) {
	const char *missing = NULL;
#define FIND(name, version, parameters, arguments) \
	if (!(d->name = (CUresult (*) parameters)dlsym(library, #name #version))) missing = #name #version;
	WITHOUT_CONTEXT(FIND)
	IN_CONTEXT(FIND)
	return missing;
}

#define CALL(name, version, parameters, arguments) \
	static inline CUresult call_##name(Driver *d, SPREAD parameters) { return d->name arguments; }
WITHOUT_CONTEXT(CALL)

// A context is current on an OS thread, and a goroutine may change threads between any two calls.
// So each call brings the context with it, and leaves the thread as it found it.
#define CALL_IN_CONTEXT(name, version, parameters, arguments) \
	static inline CUresult call_##name(Driver *d, SPREAD parameters) { \
		CUcontext popped; \
		CUresult result = d->cuCtxPushCurrent(d->context); \
		if (result) return result; \
		result = d->name arguments; \
		CUresult popping = d->cuCtxPopCurrent(&popped); \
		return result ? result : popping; \
	}
IN_CONTEXT(CALL_IN_CONTEXT)

// Copies end before they return, because C may not keep a pointer to Go's memory.
static inline CUresult upload(Driver *d, CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
	CUresult result = call_cuMemcpyHtoDAsync(d, to, from, bytes, stream);
	return result ? result : call_cuStreamSynchronize(d, stream);
}

static inline CUresult download(Driver *d, void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
	CUresult result = call_cuMemcpyDtoHAsync(d, to, from, bytes, stream);
	return result ? result : call_cuStreamSynchronize(d, stream);
}

// add_launch adds a node for one of the kernels, which all take the same parameters. The driver copies them.
static inline CUresult add_launch(Driver *d, CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                                  CUfunction kernel, unsigned grid, unsigned threads,
                                  CUdeviceptr blocks, CUdeviceptr ops, CUdeviceptr fault) {
	void *arguments[] = {&blocks, &ops, &fault};
	KernelNodeParams params = {
		.func = kernel, .gridDimX = grid, .gridDimY = 1, .gridDimZ = 1,
		.blockDimX = threads, .blockDimY = 1, .blockDimZ = 1, .kernelParams = arguments,
	};
	return call_cuGraphAddKernelNode(d, node, graph, count ? after : NULL, count, &params);
}
