package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lncast/lncast/models/dataset"
)

// Report says how the files became a dataset.
type Report struct {
	// Inputs are the paths of all the files that were read.
	Inputs   []string
	Findings []Finding
}

// Finding is one fact about the reading.
type Finding struct {
	Topic Topic  `json:"topic"`
	Text  string `json:"text"`
	// Names are all the things that Text speaks of.
	Names []string `json:"names,omitempty"`
	// Important marks what a user should be told without asking.
	Important bool `json:"important"`
}

// Topic sorts findings.
type Topic string

// The topics.
const (
	Read       Topic = "read"
	Dropped    Topic = "dropped"
	Merged     Topic = "merged"
	Unmatched  Topic = "unmatched"
	Duplicates Topic = "duplicates"
	Papers     Topic = "papers"
)

// String gives the text with the first few names.
func (f Finding) String() string {
	if len(f.Names) == 0 {
		return f.Text
	}
	return f.Text + ": " + some(f.Names, 5)
}

// Notes returns the important findings, a line each.
func (r *Report) Notes() (notes []string) {
	for _, f := range r.Findings {
		if f.Important {
			notes = append(notes, f.String())
		}
	}
	return notes
}

func (r *Report) add(important bool, topic Topic, names []string, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{topic, fmt.Sprintf(format, args...), names, important})
}

// The first argument of add.
const detail, important = false, true

// some quotes the first names of a list.
func some(names []string, most int) string {
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// count puts a number before a noun, which it makes plural as needed.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// groups joins each list of several names into one text, and sorts the texts.
func groups[K comparable](lists map[K][]string, separator string) (joined []string) {
	for _, names := range lists {
		if len(names) > 1 {
			joined = append(joined, strings.Join(slices.Sorted(slices.Values(names)), separator))
		}
	}
	slices.Sort(joined)
	return joined
}

// findDuplicates reports the nodes whose names have the same likeness.
func (r *Report) findDuplicates(k kind, names []string, likeness func(string) string) {
	alike := make(map[string][]string, len(names))
	for _, name := range names {
		key := likeness(name)
		alike[key] = append(alike[key], name)
	}
	if found := groups(alike, " ~ "); found != nil {
		r.add(detail, Duplicates, found, "%s of %ss may be one each, which --aliases can say", count(len(found), "group"), k)
	}
}

// bareSymbol overlooks punctuation, and "lncRNA" before a symbol.
func bareSymbol(name string) string { return strings.TrimPrefix(dataset.Skeleton(name), "lncrna") }

// bagOfWords overlooks punctuation, plurals, possessives and the order of words.
func bagOfWords(name string) string {
	words := strings.FieldsFunc(dataset.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	slices.Sort(words)
	return strings.TrimSpace(strings.Join(words, " "))
}

// findLargePapers reports each paper that is behind a tenth of the pairs or more.
func (r *Report) findLargePapers(d *dataset.Dataset) {
	pairs, total := map[int]int{}, d.Associations.Count()
	for _, evidence := range d.Evidence {
		for _, id := range evidence.PubMed {
			pairs[id]++
		}
	}
	maps.DeleteFunc(pairs, func(_, n int) bool { return n < 2 || 10*n < total })
	for _, id := range slices.SortedFunc(maps.Keys(pairs), func(a, b int) int { return cmp.Or(pairs[b]-pairs[a], a-b) }) {
		r.add(detail, Papers, nil, "one paper, PubMed %d, is behind %d of the %d pairs (%.0f%%)",
			id, pairs[id], total, 100*float64(pairs[id])/float64(total))
	}
}
