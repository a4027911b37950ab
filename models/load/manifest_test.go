package load

import "testing"

func FuzzManifest(f *testing.F) {
	f.Add(`{"associations": ["a", {"path": "b", "columns": [3, "y"], "where": ["x!=no"], "row_names": "c"}], "aliases": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := parseManifest([]byte(text), "."); err == nil && m.Associations[0].Path == "" {
			t.Error("a manifest passed with no association file")
		}
	})
}
