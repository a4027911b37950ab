package modelfile

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/lncast/lncast/tensor"
)

func fromMatrix(m *tensor.Dense) array {
	encoded := make([]byte, 0, 4*len(m.Data))
	for _, value := range m.Data {
		encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(value))
	}
	return array{Type: float32Type, Shape: []int64{int64(m.Rows), int64(m.Cols)}, bytes: encoded}
}

func fromInts(values []int32) array {
	encoded := make([]byte, 0, 4*len(values))
	for _, value := range values {
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(value))
	}
	return array{Type: int32Type, Shape: []int64{int64(len(values))}, bytes: encoded}
}

func (a archive) matrix(name string) (*tensor.Dense, error) {
	entry := a.arrays[name]
	if entry.Type != float32Type || len(entry.Shape) != 2 {
		return nil, fmt.Errorf("there is no float32 matrix %q", name)
	}
	m := tensor.NewDense(int(entry.Shape[0]), int(entry.Shape[1]))
	_, err := binary.Decode(entry.bytes, binary.LittleEndian, m.Data)
	return m, err
}

func (a archive) ints(name string) ([]int32, error) {
	entry := a.arrays[name]
	if entry.Type != int32Type || len(entry.Shape) != 1 {
		return nil, fmt.Errorf("there is no int32 vector %q", name)
	}
	values := make([]int32, entry.Shape[0])
	_, err := binary.Decode(entry.bytes, binary.LittleEndian, values)
	return values, err
}
