package autograd

import (
	"context"
	"fmt"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"time"
)

// watchedOp is what one run of a call adds to a profile.
type watchedOp struct {
	total        *OpProfile
	flops, bytes float64
}

// watch returns the kernel of k inside a stopwatch. Only a profiled program has these, so the others pay nothing.
func (p *cpuProgram) watch(k *call, s *stage) func(*tile) {
	profiler := p.backend.profiler
	key, flops, bytes := k.describe(s)
	total, run := profiler.total(key), k.run
	p.watched = append(p.watched, watchedOp{total, flops, bytes})
	if profiler.Labels {
		labels := pprof.WithLabels(context.Background(), pprof.Labels("op", key.Name, "shape", key.Shape))
		run = func(t *tile) {
			pprof.SetGoroutineLabels(labels)
			k.run(t)
			pprof.SetGoroutineLabels(context.Background())
		}
	}
	origin := profiler.start
	return func(t *tile) {
		start := time.Since(origin)
		run(t)
		t.spans = append(t.spans, span{op: total, start: start, length: time.Since(origin) - start, from: t.from, to: t.to})
	}
}

func (k *call) describe(s *stage) (key OpKey, flops, bytes float64) {
	var feeds []string
	for _, next := range s.calls {
		if slices.ContainsFunc(next.in, func(in input) bool { return slices.Contains(k.out, in.value) }) {
			feeds = append(feeds, next.name())
		}
	}
	slices.Sort(feeds)
	key = OpKey{Name: k.name(), Feeds: strings.Join(slices.Compact(feeds), " ")}
	n := k.node
	if n == nil {
		key.Shape = k.in[0].value.String()
		return key, 0, k.in[0].value.bytes() + k.out[0].bytes()
	}
	key.Shape, key.Fused = n.Out[0].String(), strings.Join(n.fused(), " ")
	switch op := n.Op.(type) {
	case OpMatMul:
		key.Shape += fmt.Sprintf("x%d", op.depth(n))
	case OpRowSum, OpRowDot, OpCutoff, OpCrossEntropy:
		key.Shape = n.In[0].String()
	}
	return key, n.flops(), n.bytes()
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// name follows the benchmark of the same kernel, where there is one.
func (k *call) name() string {
	if k.node == nil {
		return k.rearranges
	}
	name := strings.TrimPrefix(fmt.Sprintf("%T", k.node.Op), "autograd.Op")
	switch op := k.node.Op.(type) {
	case OpMatMul:
		switch {
		case op.TransA:
			return "at-gemm"
		case op.TransB:
			return "bt-gemm"
		}
		return "gemm"
	case OpSparseMul:
		return "spmm"
	case OpScatter:
		return "spmmt"
	case OpBinary:
		if isReLU(k.node) {
			return "relu"
		}
		name = strings.ReplaceAll(op.F.String(), " ", "-")
	}
	return strings.ToLower(wordStart.ReplaceAllString(name, "$1-$2"))
}
