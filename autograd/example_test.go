package autograd_test

import (
	"fmt"
	"log"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/tensor"
)

// Gradient descent finds the slope of a line.
func Example() {
	x := autograd.Constant(tensor.FromSlice(3, 1, []float32{1, 2, 3}))
	y := autograd.Constant(tensor.FromSlice(3, 1, []float32{2, 4, 6}))
	slope := autograd.Zeros(1, 1)
	miss := x.MatMul(slope).Sub(y)
	grad := autograd.Gradients(miss.Mul(miss).Mean(), slope)[0]

	backend, err := autograd.NewCPU(nil)
	if err != nil {
		log.Fatal(err)
	}
	step, err := autograd.Compile(backend, slope.Assign(slope.Sub(grad.Scale(0.1))))
	for i := 0; i < 20 && err == nil; i++ {
		err = step.Run()
	}
	if err != nil {
		log.Fatal(err)
	}
	learned, err := backend.Read(slope)
	fmt.Printf("%.3f %v\n", learned.Data, err)
	// Output: [2.000] <nil>
}
