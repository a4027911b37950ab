package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func content(t *testing.T, path string) string {
	bytes, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(bytes)
}

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func TestTheOldFileStaysUntilTheNewOneIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	full := errors.New("disk full")
	err := Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Repeat("x", 1<<20))
		require.NoError(t, err)
		assert.Equal(t, "old", content(t, path), "what a kill would leave")
		return full
	})
	require.ErrorIs(t, err, full)
	assert.Equal(t, "old", content(t, path))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)

	require.NoError(t, Write(path, writeNew))
	assert.Equal(t, "new", content(t, path))
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "f"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	before, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, Write(link, writeNew))
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
	assert.Equal(t, "new", content(t, path))
}

func TestAnErrorNamesTheFileThatWasAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "f")
	err := Write(path, writeNew)
	require.ErrorIs(t, err, os.ErrNotExist)
	assert.Contains(t, err.Error(), path)
	assert.NotContains(t, err.Error(), partial)
}
