package public

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/internal/realdata"
)

// serve answers on the loopback interface, and counts the requests.
func serve(t *testing.T) (address string, requests *atomic.Int32) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range []string{"one", "two"} {
		member, err := w.Create("inner/" + name)
		require.NoError(t, err)
		_, err = member.Write([]byte(name))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())

	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/plain":
			_, _ = w.Write([]byte("plain"))
		case "/a & b.zip":
			_, _ = w.Write(archive.Bytes())
		case "/cut":
			w.Header().Set("Content-Length", "5")
			_, _ = w.Write([]byte("pla"))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestFetch(t *testing.T) {
	server, requests := serve(t)
	folder := Folder{Path: t.TempDir(), Cache: true}
	set := Set{Name: "s", Files: []File{
		{"s/plain", "plain", hash([]byte("plain"))},
		{"s/one", "a & b.zip!one", hash([]byte("one"))},
		{"s/two", "a & b.zip!two", hash([]byte("two"))},
	}}
	fetch := func() error { return folder.Fetch(t.Context(), set, server, func(File) {}) }
	require.ErrorContains(t, folder.Check(set), "lncast data fetch s")
	require.NoError(t, fetch())
	require.NoError(t, fetch())
	require.NoError(t, folder.Check(set))
	assert.EqualValues(t, 2, requests.Load(), "the archive comes once, and nothing comes again")

	require.NoError(t, os.WriteFile(folder.Locate(set.Files[0]), []byte("edited"), 0o600))
	folder.Cache = false
	require.ErrorContains(t, fetch(), "differs from the published file")
	folder.Cache = true
	require.NoError(t, fetch())
	for _, file := range set.Files {
		content, err := os.ReadFile(folder.Locate(file))
		require.NoError(t, err)
		assert.Equal(t, filepath.Base(file.Path), string(content))
	}
}

func TestAFailedFetchLeavesNothing(t *testing.T) {
	server, _ := serve(t)
	for source, want := range map[string]string{
		"cut": "was cut off", "absent": "404", "plain": "SHA-256", "a & b.zip!three": "has no three", "plain!one": "not a valid zip",
	} {
		folder := Folder{Path: t.TempDir()}
		err := folder.Fetch(t.Context(), Set{Files: []File{{"s/f", source, hash([]byte("other"))}}}, server, func(File) {})
		assert.ErrorContains(t, err, want)
		left, err := os.ReadDir(folder.Path)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

func TestPinsAreThoseOfThePublishedFiles(t *testing.T) {
	listing, err := os.ReadFile(realdata.Path(t, "MANIFEST.tsv"))
	if err != nil {
		t.Skip("the data folder has no MANIFEST.tsv")
	}
	for _, set := range Sets() {
		for _, file := range set.Files {
			content, err := os.ReadFile(realdata.Path(t, file.Path))
			require.NoError(t, err)
			assert.Equal(t, file.SHA256, hash(content), file.Path)
			source := strings.SplitN(file.Source, "/", 4)
			assert.Contains(t, string(listing), strings.Join([]string{file.Path, source[0] + "/" + source[1], source[2], source[3]}, "\t"))
		}
	}
}
