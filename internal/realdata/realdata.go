// Package realdata gives tests the public datasets, which are not part of the project.
package realdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the place of a file such as "rflda/lnc_di.csv" in the folder that LNCAST_DATA names.
// Without that variable it skips the test.
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("LNCAST_DATA")
	if folder == "" {
		t.Skip("LNCAST_DATA does not name a folder of public data")
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}
