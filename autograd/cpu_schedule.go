package autograd

import "github.com/lncast/lncast/internal/schedule"

// stage is a [schedule.Stage] with its calls.
type stage struct {
	calls []*call
	phase int
}

// chain groups calls, which are in order, into stages.
func chain(calls []*call) (stages []*stage) {
	accesses := make([]schedule.Call[*Value], len(calls))
	for i, k := range calls {
		accesses[i] = schedule.Call[*Value]{Out: k.out, Written: k.written, ByColumns: k.byColumns || k.sums}
		for _, in := range k.in {
			accesses[i].In = append(accesses[i].In, schedule.Input[*Value]{Value: in.value, Tiled: in.tiled})
		}
	}
	for _, planned := range schedule.Stages(accesses) {
		s := &stage{phase: planned.Phase}
		for _, i := range planned.Calls {
			s.calls = append(s.calls, calls[i])
		}
		stages = append(stages, s)
	}
	return stages
}
