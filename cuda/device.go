//go:build linux && cgo

package cuda

/*
#cgo LDFLAGS: -ldl
#include <stdlib.h>
#include "calls.h"
*/
import "C"

import (
	_ "embed"
	"errors"
	"fmt"
	"unsafe"
)

//go:embed kernels.ptx
var ptx string

// What the PTX needs: the driver of the toolkit that made it, and its target.
const (
	leastVersion    = 12000 // 1000 x major + 10 x minor
	leastCapability = 61
)

// kernel is an entry of the PTX.
type kernel int

const (
	rowKernel kernel = iota
	productKernel
	updateKernel
	kernelCount
)

func (k kernel) String() string {
	return [kernelCount]string{"run_rows", "run_products", "run_updates"}[k]
}

// Device is a GPU with the kernels loaded. It is safe for concurrent use, and all its backends share one context.
type Device struct {
	driver  *C.Driver
	handle  C.CUdevice
	name    string
	module  C.CUmodule
	kernels [kernelCount]C.CUfunction
}

// Open prepares the GPU with the given number, from 0. Close it after its backends.
func Open(number int) (*Device, error) { return open("libcuda.so.1", number) }

func open(library string, number int) (*Device, error) {
	d := &Device{driver: new(C.Driver)}
	if err := d.loadDriver(library); err != nil {
		return nil, err
	}
	if err := d.choose(number); err != nil {
		return nil, err
	}
	if err := d.loadKernels(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Device) loadDriver(path string) error {
	var (
		library   unsafe.Pointer
		complaint [512]C.char
		version   C.int
	)
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	if C.load_driver(name, &library, &complaint[0], C.size_t(len(complaint))) != nil {
		return fmt.Errorf("cuda: found no NVIDIA driver: %s", C.GoString(&complaint[0]))
	}
	missing := C.find_functions(d.driver, library)
	if d.driver.cuDriverGetVersion != nil && C.call_cuDriverGetVersion(d.driver, &version) == 0 && version < leastVersion {
		return fmt.Errorf("cuda: the NVIDIA driver is too old: it supports CUDA %d.%d, and 12.0 (driver 525) is needed", version/1000, version%1000/10)
	}
	if missing != nil {
		return fmt.Errorf("cuda: the NVIDIA driver is too old or incomplete: it lacks %s", C.GoString(missing))
	}
	return nil
}

func (d *Device) choose(number int) error {
	var count, major, minor C.int
	if code := C.call_cuInit(d.driver, 0); code != C.ERROR_NO_DEVICE {
		if err := d.check("starting the driver", code); err != nil {
			return err
		}
		if err := d.check("counting the GPUs", C.call_cuDeviceGetCount(d.driver, &count)); err != nil {
			return err
		}
	}
	if number < 0 || number >= int(count) {
		return fmt.Errorf("cuda: there is no GPU %d: the driver sees %d, numbered from 0", number, count)
	}
	if err := d.check("finding the GPU", C.call_cuDeviceGet(d.driver, &d.handle, C.int(number))); err != nil {
		return err
	}
	var name [256]C.char
	if err := d.check("asking about the GPU",
		C.call_cuDeviceGetName(d.driver, &name[0], C.int(len(name)-1), d.handle),
		C.call_cuDeviceGetAttribute(d.driver, &major, C.DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, d.handle),
		C.call_cuDeviceGetAttribute(d.driver, &minor, C.DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, d.handle),
	); err != nil {
		return err
	}
	d.name = C.GoString(&name[0])
	if 10*major+minor < leastCapability {
		return fmt.Errorf("cuda: %s is too old: its compute capability is %d.%d, and 6.1 is needed", d.name, major, minor)
	}
	return nil
}

func (d *Device) loadKernels() error {
	var (
		context C.CUcontext
		module  C.CUmodule
	)
	if err := d.check("making a context", C.call_cuDevicePrimaryCtxRetain(d.driver, &context, d.handle)); err != nil {
		return err
	}
	d.driver.context = context
	image := unsafe.Pointer(C.CString(ptx))
	defer C.free(image)
	if err := d.check("compiling the kernels", C.call_cuModuleLoadData(d.driver, &module, image)); err != nil {
		return err
	}
	d.module = module
	for k := range kernelCount {
		var function C.CUfunction
		name := C.CString(k.String())
		err := d.check("finding "+k.String(), C.call_cuModuleGetFunction(d.driver, &function, module, name))
		C.free(unsafe.Pointer(name))
		if err != nil {
			return err
		}
		d.kernels[k] = function
	}
	return nil
}

// Name returns the GPU's model.
func (d *Device) Name() string { return d.name }

// Close unloads the kernels and lets go of the context.
func (d *Device) Close() error {
	var unloading, releasing C.CUresult
	if d.module != nil {
		unloading = C.call_cuModuleUnload(d.driver, d.module)
	}
	if d.driver.context != nil {
		releasing = C.call_cuDevicePrimaryCtxRelease(d.driver, d.handle)
	}
	d.module, d.driver.context = nil, nil
	return d.check("closing the GPU", unloading, releasing)
}

// check returns the first failure among the results of some calls, in the driver's words.
func (d *Device) check(doing string, codes ...C.CUresult) error {
	for _, code := range codes {
		if code != 0 {
			return d.describe(doing, code)
		}
	}
	return nil
}

func (d *Device) describe(doing string, code C.CUresult) error {
	var text *C.char
	if C.call_cuGetErrorString(d.driver, code, &text) != 0 {
		return fmt.Errorf("cuda: %s: error %d", doing, code)
	}
	return fmt.Errorf("cuda: %s: %s (error %d)", doing, C.GoString(text), code)
}
