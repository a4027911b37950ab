package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Tidy returns a name as it is shown: in Unicode's NFKC form, with "-" for every dash, straight apostrophes,
// one space for each run of white space, none at the ends, and no invisible marks.
func Tidy(name string) string {
	if isPlain(name) {
		return name
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	dashed := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Dash, r) {
			return '-'
		} else if r == '’' || r == '‘' {
			return '\''
		}
		return r
	}, norm.NFKC.String(visible))
	return strings.Join(strings.Fields(dashed), " ")
}

// Fold returns the form in which names are compared and ordered: tidy, and in lower case.
func Fold(name string) string {
	if isPlain(name) {
		return strings.ToLower(name)
	}
	return Tidy(cases.Fold().String(Tidy(name)))
}

// Skeleton returns the letters and digits of the folded name, for a match that overlooks punctuation.
func Skeleton(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, Fold(name))
}

// isPlain reports whether name is tidy ASCII, as nearly all names are.
func isPlain(name string) bool {
	previous := byte(' ')
	for i := range len(name) {
		c := name[i]
		if c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// FindLncRNA returns the lncRNA that has the given name or alias, in any spelling. Its error suggests near names.
func (d *Dataset) FindLncRNA(name string) (int, error) {
	return find("lncRNA", name, d.LncRNAs, nil, d.LncRNAAliases)
}

// FindDisease returns the disease that has the given name, synonym or identifier, in any spelling.
// Its error suggests near names.
func (d *Dataset) FindDisease(name string) (int, error) {
	return find("disease", name, d.Diseases, d.DiseaseTitles, d.DiseaseAliases)
}

// label is one of the names of a node.
type label struct {
	text string
	node int
}

func find(kind, query string, names, titles []string, aliases map[string]int) (int, error) {
	folded := Fold(query)
	if node := slices.IndexFunc(names, func(name string) bool { return Fold(name) == folded }); node >= 0 {
		return node, nil
	}
	if node, ok := aliases[folded]; ok {
		return node, nil
	}

	var labels []label
	for node, name := range names {
		labels = append(labels, label{name, node})
		if titles != nil && titles[node] != "" {
			labels = append(labels, label{titles[node], node})
		}
	}
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		labels = append(labels, label{alias, aliases[alias]})
	}
	for _, form := range []func(string) string{Fold, Skeleton} {
		want := form(query)
		var nodes []int
		for _, l := range labels {
			if want != "" && form(l.text) == want && !slices.Contains(nodes, l.node) {
				nodes = append(nodes, l.node)
			}
		}
		if len(nodes) == 1 {
			return nodes[0], nil
		}
		if len(nodes) > 1 {
			return -1, fmt.Errorf("%s %q could be %q or %q", kind, query, names[nodes[0]], names[nodes[1]])
		}
	}
	if near := nearest(Skeleton(query), labels); near != nil {
		return -1, fmt.Errorf("unknown %s %q; did you mean %s?", kind, query, strings.Join(near, " or "))
	}
	return -1, fmt.Errorf("unknown %s %q; the data has names such as %q", kind, query, names[:min(3, len(names))])
}

// nearest returns the quoted labels of up to three nodes that are a few edits from the query or contain it.
func nearest(query string, labels []label) []string {
	type candidate struct {
		label
		edits int
	}
	var candidates []candidate
	slack := 1 + len(query)/4
	for _, l := range labels {
		text := Skeleton(l.text)
		extra := len(text) - len(query)
		if len(query) >= 3 && strings.Contains(text, query) {
			candidates = append(candidates, candidate{l, extra})
		} else if max(extra, -extra) <= slack {
			if edits := editDistance(query, text); edits <= slack {
				candidates = append(candidates, candidate{l, edits})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.edits, b.edits) })
	var quoted []string
	seen := map[int]bool{}
	for _, c := range candidates {
		if !seen[c.node] && len(quoted) < 3 {
			quoted, seen[c.node] = append(quoted, strconv.Quote(c.text)), true
		}
	}
	return quoted
}

// editDistance is Levenshtein's, on bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
