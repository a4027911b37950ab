package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outcome is what one command line did.
type outcome struct {
	code           int
	stdout, stderr string
}

func lncastWith(ctx context.Context, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := execute(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// succeed runs a command line that must work.
func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	o := lncastWith(t.Context(), "", args...)
	require.Equal(t, exitSuccess, o.code, o.stderr)
	return o
}

// succeedAs runs a command line with --format json, and decodes its output.
func succeedAs[T any](t *testing.T, args ...string) (decoded T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(succeed(t, append(args, "--format", "json")...).stdout), &decoded))
	return decoded
}

// fail runs a command line that must end with the given code, no output, and a last line that contains want.
func fail(t *testing.T, code int, want string, args ...string) {
	t.Helper()
	o := lncastWith(t.Context(), "", args...)
	lines := strings.Split(strings.TrimSuffix(o.stderr, "\n"), "\n")
	assert.Equal(t, code, o.code, "%q: %s", args, o.stderr)
	assert.Empty(t, o.stdout, "%q", args)
	assert.Regexp(t, "^lncast: ", lines[len(lines)-1])
	assert.Contains(t, lines[len(lines)-1], want)
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
