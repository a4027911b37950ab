// This compiles only if driver.h agrees with NVIDIA's cuda.h. generate.sh tries it.
#include <cuda.h>

#include "../driver.h"

#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define SAME_FUNCTION(name, version, parameters, arguments) \
	_Static_assert(__builtin_strcmp(EXPANDED(name), #name #version) == 0, "the symbol of " #name); \
	_Static_assert(__builtin_types_compatible_p(__typeof__(name), CUresult parameters), "the type of " #name);
WITHOUT_CONTEXT(SAME_FUNCTION)
IN_CONTEXT(SAME_FUNCTION)

#define SAME_TYPE(name, ours) _Static_assert(__builtin_types_compatible_p(name, ours), #name);
SAME_TYPE(CUresult, unsigned)
SAME_TYPE(CUdevice_attribute, unsigned)
SAME_TYPE(CUdevice, int)
SAME_TYPE(CUdeviceptr, unsigned long long)

#define SAME_FIELD(name) \
	_Static_assert(offsetof(KernelNodeParams, name) == offsetof(CUDA_KERNEL_NODE_PARAMS, name), #name); \
	SAME_TYPE(__typeof__((KernelNodeParams){0}.name), __typeof__((CUDA_KERNEL_NODE_PARAMS){0}.name))
SAME_FIELD(func) SAME_FIELD(gridDimX) SAME_FIELD(gridDimY) SAME_FIELD(gridDimZ)
SAME_FIELD(blockDimX) SAME_FIELD(blockDimY) SAME_FIELD(blockDimZ) SAME_FIELD(sharedMemBytes)
SAME_FIELD(kernelParams) SAME_FIELD(extra) SAME_FIELD(kern) SAME_FIELD(ctx)
_Static_assert(sizeof(KernelNodeParams) == sizeof(CUDA_KERNEL_NODE_PARAMS), "the size of a node's parameters");

#define SAME_VALUE(prefix, name) _Static_assert((int)name == (int)prefix##name, #name);
SAME_VALUE(CUDA_, ERROR_OUT_OF_MEMORY)
SAME_VALUE(CUDA_, ERROR_NO_DEVICE)
SAME_VALUE(CU_, STREAM_NON_BLOCKING)
SAME_VALUE(CU_, DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
SAME_VALUE(CU_, DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
