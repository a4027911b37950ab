// Package table turns a file into text or into rows of cells. The content decides the format, never the extension.
package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one file.
const (
	MaxBytes         = 512 << 20 // as it is stored, and again unpacked
	MaxLines         = 20_000_000
	MaxLineBytes     = 16 << 20
	MaxColumns       = 1_000_000
	MaxWorkbookCells = 20_000_000
)

// File is the unpacked content of a text file or a workbook.
type File struct {
	// Name is what messages call the file.
	Name string
	// Text is valid UTF-8 whose lines end in "\n". A workbook has none.
	Text     string
	workbook []byte
}

// Open reads the file at path.
func Open(ctx context.Context, path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, blame(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, blame(path, err)
	case info.IsDir():
		return nil, fmt.Errorf("%s: is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return OpenStream(ctx, path, file)
	}
	return New(ctx, path, file, info.Size())
}

// OpenStream reads a pipe, by way of a temporary file so that an endless one is refused without filling the memory.
func OpenStream(ctx context.Context, name string, stream io.Reader) (*File, error) {
	spool, err := os.CreateTemp("", "lncast-")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()
	size, err := io.Copy(spool, bounded(ctx, stream))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return New(ctx, name, spool, size)
}

// New reads size bytes of content.
func New(ctx context.Context, name string, content io.ReaderAt, size int64) (*File, error) {
	f := &File{Name: name}
	if err := f.read(ctx, io.NewSectionReader(content, 0, size)); err != nil {
		return nil, blame(name, err)
	}
	return f, nil
}

// blame puts the file's name before an error, once.
func blame(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (f *File) read(ctx context.Context, stored *io.SectionReader) error {
	size := stored.Size()
	if size > MaxBytes {
		return fmt.Errorf("is larger than the limit of %d MiB", MaxBytes>>20)
	}
	content := bufio.NewReader(bounded(ctx, stored))
	if startsWith(content, "\x1f\x8b") {
		// Measuring comes first, so that a bomb takes no memory.
		unpacked, err := gzip.NewReader(content)
		if err == nil {
			size, err = io.Copy(io.Discard, bounded(ctx, unpacked))
		}
		if err == nil && size <= MaxBytes {
			err = unpacked.Reset(io.NewSectionReader(stored, 0, stored.Size()))
		}
		if err != nil {
			return fmt.Errorf("the gzip data is damaged or cut off: %w", err)
		}
		if size > MaxBytes {
			return errUnpackedSize()
		}
		content = bufio.NewReader(bounded(ctx, unpacked))
	}

	switch {
	case startsWith(content, "\xd0\xcf\x11\xe0"):
		return errors.New("is a binary .xls or a password-protected workbook; save it as plain .xlsx or CSV")
	case startsWith(content, "MATLAB "):
		return errors.New("is a MATLAB file; save the matrix as CSV, with writematrix(A, 'matrix.csv')")
	case startsWith(content, "PK\x03\x04"):
		f.workbook = make([]byte, size)
		_, err := io.ReadFull(content, f.workbook)
		return err
	}
	var text limitedText
	text.Grow(int(size))
	if _, err := io.Copy(&text, transform.NewReader(content, unicode.BOMOverride(transform.Nop))); err != nil {
		return err
	}
	f.Text = strings.ReplaceAll(strings.ReplaceAll(text.String(), "\r\n", "\n"), "\r", "\n")
	return checkText(f.Text)
}

// limitedText gathers text, and stops as soon as its lines are too long or too many.
type limitedText struct {
	strings.Builder
	lines, lineStart int
}

func (s *limitedText) Write(p []byte) (int, error) {
	lineEnd := s.Len() + len(p)
	if end := bytes.IndexAny(p, "\r\n"); end >= 0 {
		lineEnd = s.Len() + end
	}
	if lineEnd-s.lineStart > MaxLineBytes {
		return 0, fmt.Errorf("line %d is longer than the limit of %d MiB", s.lines+1, MaxLineBytes>>20)
	}
	if s.lines += bytes.Count(p, []byte("\n")); s.lines > MaxLines {
		return 0, fmt.Errorf("has more lines than the limit of %d", MaxLines)
	}
	if last := bytes.LastIndexAny(p, "\r\n"); last >= 0 {
		s.lineStart = s.Len() + last + 1
	}
	return s.Builder.Write(p)
}

func errUnpackedSize() error {
	return fmt.Errorf("unpacks to more than the limit of %d MiB", MaxBytes>>20)
}

func startsWith(content *bufio.Reader, magic string) bool {
	start, _ := content.Peek(len(magic))
	return bytes.Equal(start, []byte(magic))
}

func checkText(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("is empty")
	}
	if start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 200)])); strings.HasPrefix(start, "<!doctype") ||
		strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<?xml") {
		return errors.New("is a web page or XML, not data; download it again, or save it as .xlsx, CSV or OBO")
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case strings.IndexByte(line, 0) >= 0:
			return fmt.Errorf("line %d has a NUL byte, so this is not plain text; save it as UTF-8 text or .xlsx", number)
		case !utf8.ValidString(line):
			return fmt.Errorf("line %d is not in the UTF-8 encoding; save the file as UTF-8 text or .xlsx", number)
		}
	}
	return nil
}

// bounded reads to one byte past the limit, or until ctx ends.
func bounded(ctx context.Context, r io.Reader) io.Reader {
	return cancellable{ctx, io.LimitReader(r, MaxBytes+1)}
}

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
