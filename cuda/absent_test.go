//go:build !linux || !cgo

package cuda

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOpenSaysWhyThereIsNoCUDA(t *testing.T) {
	_, err := Open(0)
	assert.Regexp(t, "only on Linux|without cgo", err)
}
