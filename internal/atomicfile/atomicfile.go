// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what write produces. Until all of that is on the disk, the old file
// stays as it was. The old file's permissions are kept, and so is a symbolic link to it.
// A device or a pipe, which cannot be replaced, is written to directly.
func Write(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	if err == nil {
		return nil
	}
	// The temporary file's name would only confuse.
	if cause, ok := errors.AsType[*fs.PathError](err); ok && filepath.Ext(cause.Path) == partial {
		err = cause.Err
	}
	return fmt.Errorf("writing %s: %w", path, err)
}

const partial = ".partial"

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(device, write), device.Close())
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}

	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text()+partial)
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary) }() // gone already if all went well
	if exists {
		_ = file.Chmod(mode) // undoes the umask; some file systems have no permissions
	}
	if err := cmp.Or(buffered(file, write), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func buffered(file io.Writer, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}
