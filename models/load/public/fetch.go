package public

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lncast/lncast/internal/atomicfile"
)

// GitHub is the server that has the files of Sets.
const GitHub = "https://raw.githubusercontent.com"

const (
	maxDownload     = 256 << 20
	downloadTimeout = 15 * time.Minute
)

// Fetch downloads from server those files of a set that the folder lacks, and tells started of each.
// A file is kept only if it is whole and has the right hash.
func (f Folder) Fetch(ctx context.Context, set Set, server string, started func(File)) error {
	var source string // of the last download, which may be an archive that holds the next file too
	var downloaded []byte
	for _, file := range set.Files {
		path := f.Locate(file)
		if present, err := os.ReadFile(path); err == nil && hash(present) == file.SHA256 {
			continue
		} else if err == nil && !f.Cache {
			return fmt.Errorf("%s differs from the published file; move it away to fetch that", path)
		}
		started(file)
		wanted, member, _ := strings.Cut(file.Source, "!")
		address := strings.TrimSuffix(server, "/") + (&url.URL{Path: "/" + wanted}).EscapedPath()
		if wanted != source {
			var err error
			if downloaded, err = download(ctx, address); err != nil {
				return fmt.Errorf("fetching %s: %w", file.Path, err)
			}
			source = wanted
		}
		content, err := extract(downloaded, member)
		if err != nil {
			return fmt.Errorf("fetching %s: unpacking %s: %w", file.Path, address, err)
		}
		if got := hash(content); got != file.SHA256 {
			return fmt.Errorf("fetching %s: %s has the SHA-256 hash %s, not %s; it was not kept", file.Path, address, got, file.SHA256)
		}
		if err := save(path, content); err != nil {
			return err
		}
	}
	return nil
}

func hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func download(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // or net/http would unpack a .gz file that is sent as encoded
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	content, err := readBounded(response.Body)
	if err != nil {
		return nil, fmt.Errorf("the download of %s was cut off: %w", address, err)
	}
	return content, nil
}

// extract returns a member of a zip archive, or with no member the content itself.
func extract(content []byte, member string) ([]byte, error) {
	if member == "" {
		return content, nil
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		if strings.HasSuffix("/"+file.Name, "/"+member) {
			r, err := file.Open()
			if err != nil {
				return nil, err
			}
			return readBounded(r)
		}
	}
	return nil, fmt.Errorf("it has no %s", member)
}

func readBounded(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxDownload+1))
	if len(content) > maxDownload {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxDownload>>20)
	}
	return content, err
}

func save(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
