package load

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/lncast/lncast/models/load/internal/table"
	"github.com/lncast/lncast/models/load/public"
)

// Manifest says which files make a dataset and how to read them. Only Associations is required.
type Manifest struct {
	// Credit says whose data it is.
	Credit string `json:"credit"`

	// Associations are united. They define the lncRNAs and the diseases.
	Associations Files `json:"associations"`

	LncRNAMiRNA       *File `json:"lncrna_mirna"`
	MiRNADisease      *File `json:"mirna_disease"`
	DiseaseSimilarity *File `json:"disease_similarity"`
	Sequences         *File `json:"sequences"`
	// Ontology is an OBO file, MeSH tree numbers, or "do" for the public Disease Ontology.
	Ontology *File `json:"ontology"`
	// Aliases are maps from other names to names, HGNC's table, or "hgnc" for the public copy of that.
	Aliases Files `json:"aliases"`
	// DiseaseTitles lists a readable name for each disease of the association matrix, in its order.
	DiseaseTitles *File `json:"disease_titles"`

	// Where filters each association file that has the column. At least one must have it.
	Where []Filter `json:"where"`
	// KeepNames merges no synonyms and joins no miRNAs. A DiseaseSimilarity implies it.
	KeepNames bool `json:"keep_names"`
	// DiseasesFromMiRNAFile adds the diseases that only MiRNADisease has.
	DiseasesFromMiRNAFile bool `json:"diseases_from_mirna_file"`
	// OnlyWithSequence drops the lncRNAs that have no sequence, and the diseases that this leaves without a pair.
	OnlyWithSequence bool `json:"only_with_sequence"`

	// Stdin is the content of the one file whose path is "-".
	Stdin io.Reader `json:"-"`

	path string // of the manifest's own file
}

// File is a path, with what the content cannot tell. In JSON, a string stands for a file with only a path.
type File struct {
	Path string `json:"path"`
	// Sheet chooses among the sheets of a workbook.
	Sheet string `json:"sheet"`
	// Columns are the two that hold the names, in the order of the role, such as lncRNA and then disease.
	Columns []Column `json:"columns"`
	// Where filters this file's rows.
	Where []Filter `json:"where"`
	// Transpose says that the rows of an association matrix are diseases.
	Transpose bool `json:"transpose"`
	// RowNames and ColumnNames list the names of a matrix's rows and columns, as they lie in the file.
	RowNames    *File `json:"row_names"`
	ColumnNames *File `json:"column_names"`
	// Prefix goes before each name of a list of names.
	Prefix string `json:"prefix"`
}

// Files is a list. In JSON, one file may stand for it.
type Files []File

// Column is a column's name, or its number from 1.
type Column string

// UnmarshalJSON takes a path or an object.
func (f *File) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return decode(text, &f.Path)
	}
	type fields File
	return decode(text, (*fields)(f))
}

// UnmarshalJSON takes a list or one file.
func (f *Files) UnmarshalJSON(text []byte) error {
	if text[0] != '[' && text[0] != 'n' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return decode(text, (*[]File)(f))
}

// UnmarshalJSON takes a string or a number.
func (c *Column) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return decode(text, (*string)(c))
	}
	*c = Column(text)
	return nil
}

// decode refuses a misspelt key.
func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

//go:embed sets/*.json
var builtIn embed.FS

// OpenManifest returns the manifest of a named public set, such as "hgc1", or else reads the JSON file of that
// name. The paths in a manifest start from its folder.
func OpenManifest(ctx context.Context, name string) (*Manifest, error) {
	if set, known := public.Find(name); known {
		return namedManifest(set)
	}
	file, err := table.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a manifest file nor a named dataset (%s)", name, strings.Join(datasetNames(), ", "))
	} else if err != nil {
		return nil, err
	}
	m, err := parseManifest([]byte(file.Text), filepath.Dir(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.path = name
	return m, nil
}

func datasetNames() (names []string) {
	entries, _ := builtIn.ReadDir("sets")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	return names
}

func namedManifest(set public.Set) (*Manifest, error) {
	text, err := builtIn.ReadFile("sets/" + set.Name + ".json")
	if err != nil {
		return nil, fmt.Errorf("%s is not a dataset: it is the %s", set.Name, set.Title)
	}
	path, err := locate(set)
	if err != nil {
		return nil, err
	}
	m, err := parseManifest(text, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	m.Credit = set.Credit
	return m, nil
}

// locate returns the path of a set's first file, once it has seen that all are there.
func locate(set public.Set) (string, error) {
	folder, err := public.DefaultFolder()
	if err != nil {
		return "", err
	}
	return folder.Locate(set.Files[0]), folder.Check(set)
}

// reference returns the public set that a path such as "do" stands for.
func reference(path string) (public.Set, bool) {
	set, known := public.Find(path)
	return set, known && len(set.Files) == 1
}

const maxManifestBytes = 1 << 20

func parseManifest(text []byte, folder string) (*Manifest, error) {
	if len(text) > maxManifestBytes || !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, errors.New("is not a manifest, which is a JSON object of up to 1 MiB; give a table with --associations")
	}
	if err, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); bad {
		return nil, fmt.Errorf("line %d: not valid JSON: %w", 1+bytes.Count(text[:max(err.Offset-1, 0)], []byte("\n")), err)
	}
	m := &Manifest{}
	if err := decode(text, m); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if len(m.Associations) == 0 {
		return nil, errors.New(`names no "associations"`)
	}

	files := []*File{m.LncRNAMiRNA, m.MiRNADisease, m.DiseaseSimilarity, m.Sequences, m.Ontology, m.DiseaseTitles}
	for _, list := range []Files{m.Associations, m.Aliases} {
		for i := range list {
			files = append(files, &list[i])
		}
	}
	for i := 0; i < len(files); i++ {
		f := files[i]
		if f == nil {
			continue
		}
		if f.Path == "" {
			return nil, errors.New(`has a file with no "path"`)
		}
		if _, named := reference(f.Path); !named && f.Path != "-" && !filepath.IsAbs(f.Path) {
			f.Path = filepath.Join(folder, f.Path)
		}
		files = append(files, f.RowNames, f.ColumnNames)
	}
	return m, nil
}
