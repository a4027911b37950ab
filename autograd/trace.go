package autograd

import (
	"bufio"
	"fmt"
	"io"
	"time"
)

// span is one op on one tile.
type span struct {
	op            *OpProfile
	start, length time.Duration
	from, to      int
	track         track
}

// track is a worker of the pool or, for worker 0, one of the goroutines that call on it.
type track struct{ worker, caller int }

func (t track) String() string {
	if t.worker == 0 {
		return fmt.Sprintf("caller %d", t.caller+1)
	}
	return fmt.Sprintf("worker %d", t.worker)
}

// Traced returns the number of spans in the trace, and of the later ones that TraceLimit left out.
func (p *Profiler) Traced() (kept, dropped int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.trace), p.dropped
}

// WriteTrace writes a timeline in the JSON Trace Event Format, which Perfetto opens.
// Each worker has a track, so the backends should share one pool.
func (p *Profiler) WriteTrace(w io.Writer) error {
	p.mu.Lock()
	trace := p.trace // it only ever grows
	p.mu.Unlock()

	out := bufio.NewWriter(w)
	// Flush reports any error. All text is this package's own, in ASCII, where %q is JSON's quoting.
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format, args...) }
	write(`{"displayTimeUnit":"ns","traceEvents":[` + "\n" + `{"ph":"M","pid":1,"name":"process_name","args":{"name":"lncast"}}`)
	threads := map[track]int{}
	for _, s := range trace {
		if threads[s.track] == 0 {
			threads[s.track] = len(threads) + 2 // a thread numbered as its process would pass for the main one
			write(",\n"+`{"ph":"M","pid":1,"tid":%d,"name":"thread_name","args":{"name":%q}}`, threads[s.track], s.track)
		}
		write(",\n"+`{"ph":"X","pid":1,"tid":%d,"ts":%.3f,"dur":%.3f,"name":%q,"args":{"shape":%q,"fused":%q,"from":%d,"to":%d}}`,
			threads[s.track], float64(s.start)/1e3, float64(s.length)/1e3, s.op.Name, s.op.Shape, s.op.Fused, s.from, s.to)
	}
	write("\n]}\n")
	return out.Flush()
}
