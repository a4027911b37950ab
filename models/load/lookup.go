package load

import (
	"strconv"
	"strings"

	"github.com/lncast/lncast/models/dataset"
)

// lookup finds the nodes of a finished dataset by the names in a file that was made for it.
type lookup struct {
	exact map[string]int
	// loose has the names as a spreadsheet leaves them, and none for those that two nodes share.
	loose map[string]int
}

func newLookups(data *dataset.Dataset) [2]lookup {
	return [2]lookup{newLookup(data.LncRNAs, data.LncRNAAliases), newLookup(data.Diseases, data.DiseaseAliases)}
}

func newLookup(names []string, aliases map[string]int) lookup {
	l := lookup{make(map[string]int, len(names)), make(map[string]int, len(names))}
	for alias, node := range aliases {
		l.exact[alias] = node
	}
	for node, name := range names {
		folded := dataset.Fold(name)
		l.exact[folded] = node
		if _, taken := l.loose[loosen(folded)]; taken {
			node = none
		}
		l.loose[loosen(folded)] = node
	}
	return l
}

// loosen drops the apostrophes that keep a name from running as a formula, a full stop at its end,
// and the zeros before a number.
func loosen(name string) string {
	if number, err := strconv.Atoi(name); err == nil {
		return strconv.Itoa(number)
	}
	return strings.TrimSuffix(strings.ReplaceAll(name, "'", ""), ".")
}

func (l lookup) find(name string) int {
	name = dataset.Fold(name)
	if node, found := l.exact[name]; found {
		return node
	}
	if node, found := l.loose[loosen(name)]; found {
		return node
	}
	return none
}
