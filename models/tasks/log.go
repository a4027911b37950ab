package tasks

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	logVersion   = 1
	maxLineBytes = 16 << 20
)

// Header is a log's first line.
type Header struct {
	Version int   `json:"lncast_log"`
	Shard   Shard `json:"shard"`
	// Tasks is the number of records that the shard has when it is finished.
	Tasks int `json:"tasks"`
	// Run is a JSON object with all that decides the records. Logs go together only if theirs are equal.
	Run json.RawMessage `json:"run"`
	// About is whatever else is worth keeping. It is never compared.
	About json.RawMessage `json:"about,omitempty"`
}

// Log holds the records of one shard of a run. It is stored as lines of JSON: the header, then the records as they came.
type Log struct {
	Header
	// Name is what messages call the log.
	Name    string
	Records Records

	out  io.Writer
	file *os.File
}

type entry struct {
	Task   string          `json:"task"`
	Record json.RawMessage `json:"record"`
}

// NewLog starts a log on a stream.
func NewLog(out io.Writer, header Header) (*Log, error) {
	header.Version = logVersion
	l := &Log{Header: header, Records: Records{}, out: out}
	return l, l.write(header)
}

// OpenLog starts a log in a new or empty file, or resumes the one that is there. A file that holds anything but
// the same shard of the same run is an error, and stays as it is. Close the log after use.
func OpenLog(path string, header Header) (*Log, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a log must be a plain file", path)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	l, err := resume(file, header)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	l.Name, l.out, l.file = path, file, file
	return l, nil
}

func resume(file *os.File, header Header) (*Log, error) {
	if info, err := file.Stat(); err != nil {
		return nil, err
	} else if info.Size() == 0 {
		return NewLog(file, header)
	}
	l, whole, err := read(file)
	if err != nil {
		return nil, err
	}
	if what := differences(l.Run, header.Run); what != "" {
		return nil, fmt.Errorf("%s is the log of another run: they differ in %s; choose another file", l.Name, what)
	}
	if l.Shard != header.Shard {
		return nil, fmt.Errorf("%s is the log of shard %v, not of %v; choose another file", l.Name, l.Shard, header.Shard)
	}
	return l, os.Truncate(file.Name(), whole) // by name, since Windows does not cut a file that is open to append
}

// ReadLog reads a log without changing it.
func ReadLog(path string) (*Log, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	l, _, err := read(file)
	return l, errors.Join(err, file.Close())
}

// read also returns the length of the whole lines. What follows them was cut off by a kill.
func read(file *os.File) (_ *Log, whole int64, _ error) {
	l := &Log{Name: file.Name(), Records: Records{}}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLineBytes)
	lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
			return end, data[:end], nil
		}
		return 0, nil, nil
	})
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &l.Header) != nil || l.Version != logVersion || l.Shard.Count == 0 {
		return nil, 0, errors.Join(fmt.Errorf("%s is not a log of results, as written by --shard or --log", l.Name), lines.Err())
	}
	whole = int64(len(lines.Bytes()))
	for number := 2; lines.Scan(); number++ {
		whole += int64(len(lines.Bytes()))
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var e entry
		if json.Unmarshal(lines.Bytes(), &e) != nil || e.Task == "" || e.Record == nil {
			return nil, 0, fmt.Errorf("%s: line %d is not a result; the log is damaged, or several logs are joined in one file", l.Name, number)
		}
		if earlier := l.Records[e.Task]; earlier != nil && !bytes.Equal(earlier, e.Record) {
			return nil, 0, fmt.Errorf("%s: line %d gives another result for %q than an earlier line", l.Name, number, e.Task)
		}
		l.Records[e.Task] = e.Record
	}
	if err := lines.Err(); err != nil {
		return nil, 0, fmt.Errorf("%s: %w", l.Name, err)
	}
	return l, whole, nil
}

func (l *Log) append(key string, record any) error {
	encoded, err := json.Marshal(record)
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	l.Records[key] = encoded
	if l.out == nil {
		return nil
	}
	return l.write(entry{key, encoded})
}

// write passes a line on in one piece, so that a kill loses at most that one.
func (l *Log) write(line any) error { return json.NewEncoder(l.out).Encode(line) }

// Close brings the log's file, if it has one, onto the disk.
func (l *Log) Close() error {
	if l == nil || l.file == nil {
		return nil
	}
	return errors.Join(l.file.Sync(), l.file.Close())
}

// differences names the fields in which two JSON objects differ, or returns "".
func differences(a, b json.RawMessage) string {
	var left, right map[string]json.RawMessage
	if json.Unmarshal(a, &left) != nil || json.Unmarshal(b, &right) != nil {
		return "everything"
	}
	differing := map[string]bool{}
	for _, fields := range []map[string]json.RawMessage{left, right} {
		for name := range fields {
			if !bytes.Equal(left[name], right[name]) {
				differing[name] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(differing)), ", ")
}
