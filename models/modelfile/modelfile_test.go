package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/catalog"
	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/tensor"
)

var update = flag.Bool("update", false, "write the files in testdata anew; never for a version that has been released")

// invented returns a small dataset with every field set.
func invented() *dataset.Dataset {
	data, random := dataset.Synthetic(12, 8, 30, 1), rand.New(rand.NewPCG(1, 1))
	data.MiRNAs = dataset.Numbered("mir-", 5)
	data.LncRNAMiRNA, data.MiRNADisease = dataset.Synthetic(12, 5, 15, 2).Associations, dataset.Synthetic(5, 8, 12, 3).Associations
	data.Hierarchy = &dataset.Hierarchy{Parents: [][]int{nil, {0}, {0}, {1}, {1, 2}}, Terms: []int{0, 1, 2, 3, 4, -1, -1, 4}}
	data.DiseaseSimilarity = tensor.Full(8, 8, 0.25)
	for disease := range 8 {
		data.DiseaseSimilarity.Set(disease, disease, 1)
	}
	data.Sequences = make([][]string, 12)
	for lncRNA := range 11 {
		letters := make([]byte, 40)
		for i := range letters {
			letters[i] = "ACGT"[random.IntN(4)]
		}
		data.Sequences[lncRNA] = []string{string(letters)}
	}
	data.Evidence = make([]dataset.Evidence, 30)
	data.Evidence[3] = dataset.Evidence{PubMed: []int{101, 202}, Year: 2001}
	data.LncRNAAliases, data.DiseaseAliases = map[string]int{"first": 0}, map[string]int{"term:7": 7}
	data.DiseaseTitles = []string{"Küchenfieber", "", "", "", "", "", "", `"quoted" <cough>`}
	return data
}

// smallSettings make each model quick to train and small to store.
var smallSettings = map[string]string{
	"stack": "examples=20 trees=2 width=4 steps=5",
	"rwr":   "", "walk": "", "ease": "",
	"degree":  "",
	"hgcgan":  "width=4 hidden=16 layers=2 k=2 epochs=3 batch=4",
	"resgcna": "width=4 epochs=3 trees=3 kl=3 kd=3",
}

func trainSmall(t testing.TB, name string) *File {
	model, err := catalog.New(name)
	require.NoError(t, err)
	require.Contains(t, smallSettings, name)
	for setting := range strings.FieldsSeq(smallSettings[name]) {
		key, value, _ := strings.Cut(setting, "=")
		require.NoError(t, models.Configure(key, value, model))
	}
	f := &File{Model: model, Seed: math.MaxUint64, Data: invented()}
	f.Trained, err = model.Fit(t.Context(), f.Data, models.Run{Seed: f.Seed})
	require.NoError(t, err)
	return f
}

func encode(t testing.TB, f *File) []byte {
	var file bytes.Buffer
	require.NoError(t, f.Write(&file))
	return file.Bytes()
}

// answers returns every kind of score that a trained model gives.
func answers(t testing.TB, f *File) ([]float32, error) {
	scores, err := f.Trained.Score(t.Context(), models.Run{}, nil, nil)
	if err != nil {
		return nil, err
	}
	if scorer, ok := f.Trained.(models.SequenceScorer); ok && scorer.K() > 0 {
		kmers := 1 << (2 * scorer.K())
		frequencies := tensor.Full(1, kmers, 1/float32(kmers))
		asNew, newErr := scorer.ScoreNew(t.Context(), models.Run{}, frequencies)
		asVariant, variantErr := scorer.ScoreVariants(t.Context(), models.Run{}, 0, frequencies)
		if err := errors.Join(newErr, variantErr); err != nil {
			return nil, err
		}
		return slices.Concat(scores.Data, asNew.Data, asVariant.Data), nil
	}
	return scores.Data, nil
}

func mustAnswer(t *testing.T, f *File) []float32 {
	scores, err := answers(t, f)
	require.NoError(t, err)
	return scores
}

func TestALoadedModelIsTheSavedOne(t *testing.T) {
	for _, name := range catalog.Names() {
		t.Run(name, func(t *testing.T) {
			saved, path := trainSmall(t, name), filepath.Join(t.TempDir(), "model")
			require.NoError(t, saved.Save(path))
			loaded, err := Load(path)
			require.NoError(t, err)
			assert.Equal(t, []any{saved.Model, saved.Seed, saved.Data}, []any{loaded.Model, loaded.Seed, loaded.Data})
			assert.Equal(t, mustAnswer(t, saved), mustAnswer(t, loaded))
			assert.True(t, bytes.Equal(encode(t, saved), encode(t, loaded)))
		})
	}
}

func TestVersion1FilesOpen(t *testing.T) {
	for _, name := range catalog.Names() {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name+"-v1")
			if *update {
				f := trainSmall(t, name)
				scores, err := json.Marshal(mustAnswer(t, f))
				require.NoError(t, errors.Join(err, f.Save(path+".safetensors"), os.WriteFile(path+".json", append(scores, '\n'), 0o644)))
			}
			f, err := Load(path + ".safetensors")
			require.NoError(t, err)
			text, err := os.ReadFile(path + ".json")
			require.NoError(t, err)
			var want []float32
			require.NoError(t, json.Unmarshal(text, &want))
			assert.InDeltaSlice(t, want, mustAnswer(t, f), 1e-5, "instruction sets round differently")
		})
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	file := encode(t, trainSmall(t, "degree"))
	for size := range file {
		_, err := Read(bytes.NewReader(file[:size]))
		require.ErrorContains(t, err, "cut off", "at %d", size)
	}
	for bit := range 8 * len(file) {
		file[bit/8] ^= 1 << (bit % 8)
		_, err := Read(bytes.NewReader(file))
		require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrNotModel) || errors.Is(err, ErrNewer), "bit %d: %v", bit, err)
		file[bit/8] ^= 1 << (bit % 8)
	}
	_, err := Read(bytes.NewReader(append(file, 0)))
	assert.ErrorContains(t, err, "past its end")
}

// rewritten returns a file that is changed and yet has a right checksum.
func rewritten(t *testing.T, f *File, change func(a archive)) *bytes.Buffer {
	a, err := f.archive()
	require.NoError(t, err)
	change(a)
	var file bytes.Buffer
	require.NoError(t, a.write(&file))
	return &file
}

func TestWholeFilesWithWrongContentAreRefused(t *testing.T) {
	f := trainSmall(t, "degree")
	for want, change := range map[string]func(archive){
		"newer lncast: its format version is 2": func(a archive) { a.metadata["version"] = "2" },
		"not an lncast model file":              func(a archive) { a.metadata["format"] = "pt" },
		`unknown model "oracle"`:                func(a archive) { a.metadata["model"] = "oracle" },
		`unknown setting "luck"`:                func(a archive) { a.metadata["settings"] = `{"luck": "1"}` },
		"no seed":                               func(a archive) { delete(a.metadata, "seed") },
		"data.nodes":                            func(a archive) { delete(a.arrays, nodesKey) },
		"no known lncRNA-disease pair":          func(a archive) { delete(a.arrays, "data.associations.offsets") },
		"out of place":                          func(a archive) { a.arrays["data.associations.columns"].bytes[1] = 1 },
		"no float32 matrix":                     func(a archive) { a.arrays[floatsPrefix+"w"] = fromInts(nil) },
	} {
		_, err := Read(rewritten(t, f, change))
		assert.ErrorContains(t, err, want)
	}
	_, err := Read(strings.NewReader("lncRNA,disease\nH19,gout\n"))
	assert.ErrorIs(t, err, ErrNotModel)
}

func TestAStateThatDoesNotFitIsRefused(t *testing.T) {
	for _, name := range catalog.Names() {
		f := trainSmall(t, name)
		whole, err := f.archive()
		require.NoError(t, err)
		for key, entry := range whole.arrays {
			if !strings.HasPrefix(key, "model.") || len(entry.bytes) == 0 {
				continue
			}
			_, err := Read(rewritten(t, f, func(a archive) { delete(a.arrays, key) }))
			assert.Error(t, err, "%s without %s", name, key)
			_, err = Read(rewritten(t, f, func(a archive) {
				entry.bytes = entry.bytes[len(entry.bytes)/int(entry.Shape[0]):]
				entry.Shape[0]--
				a.arrays[key] = entry
			}))
			assert.Error(t, err, "%s with %s a row short", name, key)
		}
	}
}

func TestAHugeClaimIsRefusedUnread(t *testing.T) {
	header := `{"__metadata__":{"format":"lncast","version":"1"},"w":{"dtype":"F32","shape":[2000000000],"data_offsets":[0,8000000000]}}`
	_, err := Read(bytes.NewReader(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)))
	assert.ErrorContains(t, err, "above the limit")
}

func TestDataHashFollowsTheData(t *testing.T) {
	hashes := map[string]bool{}
	for _, change := range []func(*dataset.Dataset){
		func(*dataset.Dataset) {},
		func(d *dataset.Dataset) { d.LncRNAs[0] += "x" },
		func(d *dataset.Dataset) { d.Associations = dataset.Synthetic(12, 8, 30, 9).Associations },
		func(d *dataset.Dataset) { d.DiseaseSimilarity.Data[1] = 0 },
		func(d *dataset.Dataset) { d.Sequences[0] = nil },
	} {
		data := invented()
		change(data)
		hash, err := DataHash(data)
		require.NoError(t, err)
		trained, err := baseline.Degree{}.Fit(t.Context(), data, models.Run{})
		require.NoError(t, err)
		assert.Contains(t, string(encode(t, &File{baseline.Degree{}, 1, data, trained})), `"data_sha256":"`+hash)
		hashes[hash] = true
	}
	assert.Len(t, slices.Collect(maps.Keys(hashes)), 5)
}

// FuzzRead mends the checksum, to reach what lies behind it. A file that opens must not panic when it is used.
func FuzzRead(f *testing.F) {
	for _, name := range catalog.Names() {
		f.Add(encode(f, trainSmall(f, name)))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		file = file[:max(0, len(file)-sha256.Size)]
		sum := sha256.Sum256(file)
		if loaded, err := Read(bytes.NewReader(slices.Concat(file, sum[:]))); err == nil {
			_, _ = answers(t, loaded)
		}
	})
}
