// Package public knows the named public datasets and references: whose they are, where they come from, and where
// they lie on this machine.
package public

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Set is a dataset or a reference.
type Set struct {
	Name, Title, Credit, Licence string
	Files                        []File
}

// File is one file of a set.
type File struct {
	// Path is its place in the data folder, with forward slashes.
	Path string
	// Source is owner/repository/commit/path on GitHub. A member of a zip archive follows after "!".
	Source string
	SHA256 string
}

// Find returns the set of a name, in any letter case.
func Find(name string) (Set, bool) {
	for _, set := range Sets() {
		if strings.EqualFold(set.Name, name) {
			return set, true
		}
	}
	return Set{}, false
}

// Folder holds the files of sets.
type Folder struct {
	Path string
	// Cache says that the folder is lncast's own, so that a damaged file in it may be replaced.
	Cache bool
}

// DefaultFolder returns the folder that LNCAST_DATA names, or else one in the user's cache.
func DefaultFolder() (Folder, error) {
	if path := os.Getenv("LNCAST_DATA"); path != "" {
		return Folder{Path: path}, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Folder{}, fmt.Errorf("no folder for public data (%w); name one in LNCAST_DATA", err)
	}
	return Folder{Path: filepath.Join(cache, "lncast"), Cache: true}, nil
}

// Locate returns where a file belongs.
func (f Folder) Locate(file File) string { return filepath.Join(f.Path, filepath.FromSlash(file.Path)) }

// Check returns an error that says what to do if a file of the set is missing.
func (f Folder) Check(set Set) error {
	for _, file := range set.Files {
		if _, err := os.Stat(f.Locate(file)); err != nil {
			return fmt.Errorf("%s is missing; run `lncast data fetch %s`, or name a folder that has it in LNCAST_DATA",
				f.Locate(file), set.Name)
		}
	}
	return nil
}
