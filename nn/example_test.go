package nn_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/lncast/lncast/autograd"
	"github.com/lncast/lncast/nn"
	"github.com/lncast/lncast/tensor"
)

// A two-layer graph convolution tells two rings of nodes apart, from noise as their features.
func Example() {
	const nodes, features, hidden = 12, 8, 16
	var links, classes []tensor.Entry
	for i := range nodes {
		for _, step := range []int{0, 2, nodes - 2} {
			links = append(links, tensor.Entry{Row: i, Col: (i + step) % nodes, Value: 1.0 / 3})
		}
		classes = append(classes, tensor.Entry{Row: i, Col: i % 2, Value: 1})
	}
	random := rand.New(rand.NewPCG(1, 1))
	graph, x := autograd.NewSparse(tensor.NewCSR(nodes, nodes, links)), autograd.Constant(nn.Normal().Draw(nodes, features, random))

	p := nn.NewParameters(random)
	first, second := p.GlorotLinear("first", features, hidden), p.GlorotLinear("second", hidden, 2)
	logits := second.Apply(graph.Mul(first.Apply(graph.Mul(x)).ReLU()))
	loss := nn.BinaryCrossEntropy(logits, autograd.NewSparse(tensor.NewCSR(nodes, 2, classes)))

	backend, err := autograd.NewCPU(nil)
	if err != nil {
		log.Fatal(err)
	}
	step, err := autograd.Compile(backend, p.Adam(loss, 0.05)...)
	for epoch := 0; epoch < 100 && err == nil; epoch++ {
		err = step.Run()
	}
	if err != nil {
		log.Fatal(err)
	}
	chances, err := autograd.Evaluate(backend, logits.Sigmoid().Columns(1, 2))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", chances.Data)
	// Output: [0 1 0 1 0 1 0 1 0 1 0 1]
}
