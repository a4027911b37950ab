// The part of NVIDIA's driver API that the backend uses, as of CUDA 12.0, declared here so that building needs no
// toolkit. testdata/abi.c checks all of it against cuda.h.
#ifndef LNCAST_DRIVER_H
#define LNCAST_DRIVER_H

#include <stddef.h>

#ifndef CUDA_VERSION
typedef unsigned CUresult, CUdevice_attribute;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUkern_st *CUkernel;
typedef struct CUstream_st *CUstream;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
#define CUDA_KERNEL_NODE_PARAMS KernelNodeParams
#endif

typedef struct {
	CUfunction func;
	unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
	void **kernelParams, **extra;
	CUkernel kern;
	CUcontext ctx;
} KernelNodeParams;

enum {
	ERROR_OUT_OF_MEMORY = 2,
	ERROR_NO_DEVICE = 100,
	STREAM_NON_BLOCKING = 1,
	DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
	DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
};

// Each function is X(name, the version in its symbol, parameters, arguments).
#define WITHOUT_CONTEXT(X) \
	X(cuDriverGetVersion, , (int *version), (version)) \
	X(cuGetErrorString, , (CUresult code, const char **text), (code, text)) \
	X(cuInit, , (unsigned flags), (flags)) \
	X(cuDeviceGetCount, , (int *count), (count)) \
	X(cuDeviceGet, , (CUdevice *device, int ordinal), (device, ordinal)) \
	X(cuDeviceGetName, , (char *name, int size, CUdevice device), (name, size, device)) \
	X(cuDeviceGetAttribute, , (int *value, CUdevice_attribute which, CUdevice device), (value, which, device)) \
	X(cuDevicePrimaryCtxRetain, , (CUcontext *context, CUdevice device), (context, device)) \
	X(cuDevicePrimaryCtxRelease, _v2, (CUdevice device), (device)) \
	X(cuCtxPushCurrent, _v2, (CUcontext context), (context)) \
	X(cuCtxPopCurrent, _v2, (CUcontext *context), (context))

#define IN_CONTEXT(X) \
	X(cuModuleLoadData, , (CUmodule *module, const void *image), (module, image)) \
	X(cuModuleGetFunction, , (CUfunction *function, CUmodule module, const char *name), (function, module, name)) \
	X(cuModuleUnload, , (CUmodule module), (module)) \
	X(cuMemGetInfo, _v2, (size_t *unused, size_t *total), (unused, total)) \
	X(cuMemAlloc, _v2, (CUdeviceptr *address, size_t bytes), (address, bytes)) \
	X(cuMemFree, _v2, (CUdeviceptr address), (address)) \
	X(cuMemsetD32Async, , (CUdeviceptr to, unsigned word, size_t count, CUstream stream), (to, word, count, stream)) \
	X(cuMemcpyHtoDAsync, _v2, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream), (to, from, bytes, stream)) \
	X(cuMemcpyDtoHAsync, _v2, (void *to, CUdeviceptr from, size_t bytes, CUstream stream), (to, from, bytes, stream)) \
	X(cuStreamCreate, , (CUstream *stream, unsigned flags), (stream, flags)) \
	X(cuStreamSynchronize, , (CUstream stream), (stream)) \
	X(cuStreamDestroy, _v2, (CUstream stream), (stream)) \
	X(cuGraphCreate, , (CUgraph *graph, unsigned flags), (graph, flags)) \
	X(cuGraphAddKernelNode, _v2, \
	  (CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count, const CUDA_KERNEL_NODE_PARAMS *params), \
	  (node, graph, after, count, params)) \
	X(cuGraphDestroy, , (CUgraph graph), (graph)) \
	X(cuGraphInstantiateWithFlags, , (CUgraphExec *exec, CUgraph graph, unsigned long long flags), (exec, graph, flags)) \
	X(cuGraphLaunch, , (CUgraphExec exec, CUstream stream), (exec, stream)) \
	X(cuGraphExecDestroy, , (CUgraphExec exec), (exec))

#endif
