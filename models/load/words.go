package load

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
)

// kind is what a name stands for.
type kind string

const (
	lncRNA  kind = "lncRNA"
	disease kind = "disease"
	miRNA   kind = "miRNA"
)

// header compiles a pattern for the letters and digits of a column's name.
func header(pattern string) *regexp.Regexp { return regexp.MustCompile("^(" + pattern + ")$") }

const (
	lncRNAWord  = `(lnc|linc|nc|(long)?noncoding)rnas?|lnc`
	diseaseWord = `(associated|related)?(disease|cancer|tumou?r|phenotype|disorder|condition|trait|diagnosis)s?`
	miRNAWord   = `(mature)?(mi|micro)rnas?|mir`
	nameWord    = `(official|approved|gene)?(name|symbol)?s?`
	idWord      = `(gene)?(id|identifier|accession)s?`
)

// nameHeaders has the headers of each kind's column, the surest first.
var nameHeaders = map[kind][]*regexp.Regexp{
	lncRNA: {
		header(`(` + lncRNAWord + `)` + nameWord), header(`(gene|rna|hgnc)` + nameWord), header(`(` + lncRNAWord + `)` + idWord),
		header(`name|symbol|transcript(name)?`), header(`(gene|rna|transcript)` + idWord),
	},
	disease: {header(`(` + diseaseWord + `)(name|type|term)?s?`), header(`doid|(do|mesh)(name|term|id)|(` + diseaseWord + `)` + idWord)},
	miRNA:   {header(`(` + miRNAWord + `)` + nameWord), header(`(` + miRNAWord + `)id`), header(`name`), header(`(` + miRNAWord + `)` + idWord)},
}

var (
	speciesHeader = header(`(species|organism|taxon|taxonomy|tax|ncbitaxon)(name|id)?`)
	pubMedHeader  = header(`(pubmed|pmid)(id)?s?|referencepmid`)
	yearHeader    = header(`(pub|publication|published)?(year|date)(published|ofpublication)?`)
	labelHeader   = header(`(is|has)?(class|y|association|associated|known|link|linked|interaction|positive|value|target|validated|verified|confirmed)|` +
		`(true|class|binary)?labels?|(ground)?truth|ytrue`)
	// otherHeader is what programs call columns.
	otherHeader = header(`source|target|from|to|(v|x|var|col|column|node|field)[0-9]|id|index|score|weight`)
	// aliasHeader and targetHeader stand above a map of names.
	aliasHeader  = header(`(alias|aliases|synonyms?|old|previous|prev|other|from|alternative)(name|symbol)?s?`)
	targetHeader = header(`to|(approved|canonical|preferred|official|new|standard)(name|symbol)?|name|symbol`)

	// diseaseName finds the words and identifiers that give a folded name away as a disease's.
	diseaseName = regexp.MustCompile(`cancer|disease|syndrome|neoplasm|tumou?r|disorder|failure|diabet|` +
		`[a-z]{2}(omas?|itis|osis|emia|pathy)\b|^(doid|mondo|mesh|omim)[:_]`)
)

// isHeaderWord reports whether a cell names a column. It may also be a disease, as "cancer" is.
func isHeaderWord(cell string) bool {
	word := dataset.Skeleton(cell)
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(word) }
	return slices.ContainsFunc(slices.Concat(nameHeaders[lncRNA], nameHeaders[disease], nameHeaders[miRNA],
		[]*regexp.Regexp{speciesHeader, pubMedHeader, yearHeader, labelHeader, otherHeader}), matches)
}

// lookLikeDiseases reports whether a quarter of the names or more are plainly diseases.
func lookLikeDiseases(names []string) bool {
	// The sample is chosen by a name's bytes, so that the order of the rows has no say.
	judged, plain, stride := 0, 0, uint32(1+len(names)/500)
	for _, name := range names {
		sum := uint32(0)
		for i := range len(name) {
			sum = 31*sum + uint32(name[i])
		}
		if sum%stride == 0 {
			judged++
			if diseaseName.MatchString(dataset.Fold(name)) {
				plain++
			}
		}
	}
	return plain > 0 && 4*plain >= judged
}

// isMissing reports whether a cell stands for no name.
func isMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "N.A.", "NaN", "nan", "NULL", "null", "None", "none", "-", "--", "–", "—", "?", ".", `\N`,
		"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "Total", "TOTAL", "total", "Grand Total":
		return true
	}
	return cell[0] > '~' && dataset.Tidy(cell) == ""
}

const human = "Homo sapiens"

// knownSpecies has the scientific names of the species that lncRNA databases hold, each before its other names.
var knownSpecies = [][]string{
	{human, "human", "humans", "h. sapiens", "hsa", "9606"},
	{"Mus musculus", "mouse", "mice", "m. musculus", "mmu", "10090"},
	{"Rattus norvegicus", "rat", "r. norvegicus", "rno", "10116"},
	{"Gallus gallus", "chicken"},
	{"Danio rerio", "zebrafish"},
	{"Sus scrofa", "pig"},
	{"Bos taurus", "cow", "cattle"},
	{"Macaca mulatta", "rhesus", "macaque"},
	{"Drosophila melanogaster", "fruit fly"},
	{"Caenorhabditis elegans", "c. elegans"},
}

// findSpecies returns the scientific name of a known species. A cell that lists several counts as the earliest
// of them in knownSpecies, so that "mouse; human" is human.
func findSpecies(cell string) (name string, known bool) {
	listed := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",;/|()", r) })
	for i, part := range listed {
		listed[i] = dataset.Skeleton(part)
	}
	for _, names := range knownSpecies {
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(listed, dataset.Skeleton(name)) }) {
			return names[0], true
		}
	}
	return "", false
}

// speciesOf returns one name for all the spellings of a species, and "" for none.
func speciesOf(cell string) string {
	if name, known := findSpecies(cell); known || isMissing(cell) {
		return name
	}
	return dataset.Fold(cell)
}
