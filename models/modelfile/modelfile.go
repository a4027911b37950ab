// Package modelfile saves a trained model, with its settings and its data, as one safetensors file.
// docs/model-files.md describes the format.
package modelfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/lncast/lncast/internal/atomicfile"
	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

// Version is the version of the format that this package writes and reads.
const Version = 1

const (
	formatName   = "lncast"
	floatsPrefix = "model.floats."
	intsPrefix   = "model.ints."
)

// The reasons for which a file is refused.
var (
	ErrNotModel = errors.New("not an lncast model file")
	ErrDamaged  = errors.New("the model file is damaged")
	ErrNewer    = errors.New("the model file is from a newer lncast")
)

// File is the content of a model file: Trained is what Model learned from Data with Seed.
type File struct {
	Model   models.Model
	Seed    uint64
	Data    *dataset.Dataset
	Trained models.Trained
}

// Save writes the file whole or not at all.
func (f *File) Save(path string) error { return atomicfile.Write(path, f.Write) }

// Write writes the file to w. The same content gives the same bytes.
func (f *File) Write(w io.Writer) error {
	a, err := f.archive()
	if err != nil {
		return err
	}
	return a.write(w)
}

func (f *File) archive() (archive, error) {
	a := archive{arrays: map[string]array{}}
	settings := map[string]string{}
	for _, s := range f.Model.Settings() {
		settings[s.Name] = s.Value()
	}
	settingsText, err := json.Marshal(settings)
	if err := cmp.Or(err, a.putData(f.Data)); err != nil {
		return archive{}, err
	}
	a.metadata = map[string]string{
		"format": formatName, "version": strconv.Itoa(Version), "model": f.Model.Name(),
		"settings": string(settingsText), "seed": strconv.FormatUint(f.Seed, 10), "data_sha256": a.dataHash(),
	}
	state := f.Trained.State()
	for name, m := range state.Floats {
		a.arrays[floatsPrefix+name] = fromMatrix(m)
	}
	for name, values := range state.Ints {
		a.arrays[intsPrefix+name] = fromInts(values)
	}
	return a, nil
}

// Load reads the model file at path.
func Load(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	f, err := Read(source)
	if err != nil && !errors.As(err, new(*os.PathError)) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return f, err
}

// Read reads a model file to its end. It trusts nothing in it.
func Read(r io.Reader) (*File, error) {
	a, err := readArchive(r, checkVersion)
	if err != nil {
		return nil, err
	}
	return a.file()
}

func checkVersion(metadata map[string]string) error {
	switch version, err := strconv.Atoi(metadata["version"]); {
	case metadata["format"] != formatName:
		return ErrNotModel
	case err != nil || version < 1:
		return damaged("it has no format version")
	case version > Version:
		return fmt.Errorf("%w: its format version is %d, and this one reads version %d", ErrNewer, version, Version)
	}
	return nil
}

func (a archive) file() (f *File, err error) {
	f = &File{}
	if f.Model, err = a.model(); err != nil {
		return nil, err
	}
	if f.Seed, err = strconv.ParseUint(a.metadata["seed"], 10, 64); err != nil {
		return nil, damaged("it has no seed")
	}
	if f.Data, err = a.data(); err != nil {
		return nil, damaged("%w", err)
	}
	state, err := a.state()
	if err == nil {
		f.Trained, err = f.Model.Restore(f.Data, state)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot restore %s: %w", f.Model.Name(), err)
	}
	return f, nil
}

func (a archive) model() (models.Model, error) {
	var settings map[string]string
	if err := json.Unmarshal([]byte(a.metadata["settings"]), &settings); err != nil {
		return nil, damaged("it has no settings")
	}
	model, err := catalog.New(a.metadata["model"])
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err == nil {
			err = models.Configure(name, settings[name], model)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNewer, err)
	}
	return model, nil
}

func (a archive) state() (state models.State, err error) {
	state = models.State{Floats: map[string]*tensor.Dense{}, Ints: map[string][]int32{}}
	for key := range a.arrays {
		if name, found := strings.CutPrefix(key, floatsPrefix); found {
			state.Floats[name], err = a.matrix(key)
		} else if name, found := strings.CutPrefix(key, intsPrefix); found {
			state.Ints[name], err = a.ints(key)
		}
		if err != nil {
			return models.State{}, err
		}
	}
	return state, nil
}
