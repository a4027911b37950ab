package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows the current stage as a bar, and leaves no trace of it.
type progress struct {
	terminal io.Writer
	mutex    sync.Mutex
	stage    string
	bar      *progressbar.ProgressBar
}

// newProgress returns nil unless w is a terminal.
func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return &progress{terminal: w}
	}
	return nil
}

// report ignores the bar's errors: a terminal that fails to show it is no reason to stop the work.
func (p *progress) report(stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if total < 1 {
		return
	}
	if p.bar == nil || stage != p.stage || total != p.bar.GetMax() {
		p.erase()
		p.stage, p.bar = stage, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(stage),
			progressbar.OptionSetWidth(24), progressbar.OptionThrottle(80*time.Millisecond),
			progressbar.OptionUseANSICodes(true), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done)
}

func (p *progress) erase() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
