package modelfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Limits of a model file, in bytes.
const (
	MaxSize       = 1<<31 - 1
	maxHeaderSize = 1 << 20
)

const (
	lengthSize  = 8 // the header's length stands first
	metadataKey = "__metadata__"
	checksumKey = "checksum"
)

// array is one tensor of a safetensors file.
type array struct {
	Type    string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
	bytes   []byte   // little-endian
}

// The element types in use.
const (
	float32Type = "F32"
	int32Type   = "I32"
	byteType    = "U8"
)

func elementSize(elementType string) int64 {
	switch elementType {
	case float32Type, int32Type:
		return 4
	case byteType:
		return 1
	}
	return 0
}

// archive is the content of a safetensors file whose last tensor is the SHA-256 of all the bytes before it.
type archive struct {
	metadata map[string]string
	arrays   map[string]array
}

func (a archive) write(w io.Writer) error {
	// Wide elements come first, so that all are aligned.
	names := slices.SortedFunc(maps.Keys(a.arrays), func(x, y string) int {
		return cmp.Or(cmp.Compare(elementSize(a.arrays[y].Type), elementSize(a.arrays[x].Type)), cmp.Compare(x, y))
	})
	entries, end := map[string]any{metadataKey: a.metadata}, int64(0)
	var parts [][]byte
	for _, name := range names {
		entry := a.arrays[name]
		entry.Offsets = [2]int64{end, end + int64(len(entry.bytes))}
		entries[name], end, parts = entry, entry.Offsets[1], append(parts, entry.bytes)
	}
	entries[checksumKey] = array{Type: byteType, Shape: []int64{sha256.Size}, Offsets: [2]int64{end, end + sha256.Size}}
	header, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	header = append(header, bytes.Repeat([]byte{' '}, -len(header)&7)...)
	if len(header) > maxHeaderSize || end+sha256.Size > MaxSize {
		return fmt.Errorf("the model takes %d bytes, and a model file holds at most %d", end, MaxSize)
	}

	sum := sha256.New()
	for _, part := range slices.Insert(parts, 0, binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header) {
		if _, err := io.MultiWriter(w, sum).Write(part); err != nil {
			return err
		}
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, args...))
}

// readArchive lets accept judge the metadata before it relies on anything else, which a later version may change.
func readArchive(r io.Reader, accept func(metadata map[string]string) error) (archive, error) {
	header, err := readHeader(r)
	if err != nil {
		return archive{}, err
	}
	var a archive
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(header[lengthSize:], &entries); err != nil {
		return archive{}, damaged("its header is not valid JSON")
	}
	if err := json.Unmarshal(entries[metadataKey], &a.metadata); err != nil {
		return archive{}, ErrNotModel
	}
	if err := accept(a.metadata); err != nil {
		return archive{}, err
	}
	delete(entries, metadataKey)
	var size int64
	if a.arrays, size, err = layOut(entries); err != nil {
		return archive{}, err
	}

	body := make([]byte, size+1) // the extra byte finds what follows the end
	switch n, err := io.ReadFull(r, body); {
	case err == nil:
		return archive{}, damaged("it goes on past its end")
	case !isEnd(err):
		return archive{}, err
	case int64(n) < size:
		return archive{}, damaged("it is cut off after %d of its %d bytes", len(header)+n, int64(len(header))+size)
	}
	sum := sha256.New()
	sum.Write(header)
	sum.Write(body[:size-sha256.Size])
	if !bytes.Equal(sum.Sum(nil), body[size-sha256.Size:size]) {
		return archive{}, damaged("its checksum does not match")
	}
	for name, entry := range a.arrays {
		entry.bytes = body[entry.Offsets[0]:entry.Offsets[1]]
		a.arrays[name] = entry
	}
	delete(a.arrays, checksumKey)
	return a, nil
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// readHeader returns the header, with its length before it.
func readHeader(r io.Reader) ([]byte, error) {
	start := make([]byte, lengthSize+1)
	if _, err := io.ReadFull(r, start); isEnd(err) {
		return nil, fmt.Errorf("%w: it is empty or cut off", ErrNotModel)
	} else if err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(start)
	if length < 1 || length > maxHeaderSize || start[lengthSize] != '{' {
		return nil, ErrNotModel
	}
	header := append(start, make([]byte, length-1)...)
	if _, err := io.ReadFull(r, header[len(start):]); isEnd(err) {
		return nil, damaged("it is cut off within its header")
	} else if err != nil {
		return nil, err
	}
	return header, nil
}

// layOut checks that the tensors fill the body with no gap or overlap, the checksum last, and returns its size.
func layOut(entries map[string]json.RawMessage) (arrays map[string]array, size int64, err error) {
	arrays = make(map[string]array, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var entry array
		if err := json.Unmarshal(entries[name], &entry); err != nil || !entry.fitsOffsets() {
			return nil, 0, damaged("tensor %q is not described rightly", name)
		}
		arrays[name] = entry
	}
	for _, entry := range slices.SortedFunc(maps.Values(arrays), func(x, y array) int { return slices.Compare(x.Offsets[:], y.Offsets[:]) }) {
		if entry.Offsets[0] != size {
			return nil, 0, damaged("its tensors overlap or leave a gap")
		}
		if size = entry.Offsets[1]; size > MaxSize {
			return nil, 0, fmt.Errorf("it is above the limit of %d bytes for a model file", MaxSize)
		}
	}
	if size < sha256.Size || arrays[checksumKey].Offsets != [2]int64{size - sha256.Size, size} {
		return nil, 0, damaged("it does not end with a checksum")
	}
	return arrays, size, nil
}

func (a array) fitsOffsets() bool {
	size := elementSize(a.Type)
	if size == 0 || len(a.Shape) > 2 {
		return false
	}
	for _, extent := range a.Shape {
		if extent < 0 || extent > MaxSize || size > 4*MaxSize/max(extent, 1) {
			return false
		}
		size *= extent
	}
	return a.Offsets[0] >= 0 && a.Offsets[1] == a.Offsets[0]+size
}
