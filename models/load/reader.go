package load

import (
	"context"
	"errors"
	"io"

	"github.com/lncast/lncast/models/load/internal/table"
)

// reader is the state of one reading.
type reader struct {
	*Report
	ctx   context.Context
	stdin io.Reader

	// Of the filters that all association files share: which found their column, and why the others did not.
	filtersUsed  map[Filter]bool
	filterErrors map[Filter]error
}

func newReader(ctx context.Context, stdin io.Reader) *reader {
	return &reader{&Report{}, ctx, stdin, map[Filter]bool{}, map[Filter]error{}}
}

func (r *reader) open(f *File) (*table.File, error) {
	path := f.Path
	if set, named := reference(path); named {
		var err error
		if path, err = locate(set); err != nil {
			return nil, err
		}
		r.add(detail, Read, nil, "%s is by %s", set.Name, set.Credit)
	}
	switch {
	case path == "":
		return nil, errors.New("the name of a data file is empty")
	case path != "-":
		r.Inputs = append(r.Inputs, path)
		return table.Open(r.ctx, path)
	case r.stdin == nil:
		return nil, errors.New(`standard input ("-") can stand for one data file only`)
	}
	stdin := r.stdin
	r.stdin = nil
	return table.OpenStream(r.ctx, "standard input", stdin)
}

func (r *reader) table(f *File) (*table.Table, error) {
	file, err := r.open(f)
	if err != nil {
		return nil, err
	}
	return r.split(file, f)
}

func (r *reader) split(file *table.File, f *File) (*table.Table, error) {
	t, err := file.Table(r.ctx, f.Sheet)
	if err == nil && len(t.OtherSheets) > 0 {
		r.add(important, Dropped, t.OtherSheets, "%s: read the %s and not the others, which a manifest's \"sheet\" can choose", t.Name, t.Format)
	}
	return t, err
}
