package load

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/lncast/lncast/models/dataset"
	"github.com/lncast/lncast/models/load/internal/table"
)

// Sequences reads FASTA or `name sequence` rows from a file, or from standard input if path is "-". The
// sequences of one name are pooled as its transcripts, and notes say so. The records are in the file's order.
func Sequences(path string) (records []dataset.Record, notes []string, err error) {
	return ReadSequences(context.Background(), path, os.Stdin)
}

// ReadSequences is Sequences with a context, and with stdin in place of standard input.
func ReadSequences(ctx context.Context, path string, stdin io.Reader) (records []dataset.Record, notes []string, err error) {
	r := newReader(ctx, stdin)
	file, err := r.readSequenceFile(&File{Path: path})
	if err != nil {
		return nil, nil, err
	}
	places := map[string]int{}
	for _, s := range file.sequences {
		place, seen := places[dataset.Fold(s.name)]
		if !seen {
			place = len(records)
			places[dataset.Fold(s.name)], records = place, append(records, dataset.Record{Name: dataset.Tidy(s.name)})
		}
		records[place].Transcripts = append(records[place].Transcripts, s.bases)
	}
	r.pool(file.name, records)
	return records, r.Notes(), nil
}

// pool puts each record's transcripts in order, each once.
func (r *reader) pool(file string, records []dataset.Record) {
	var pooled []string
	for i, record := range records {
		slices.Sort(record.Transcripts)
		if records[i].Transcripts = slices.Compact(record.Transcripts); len(records[i].Transcripts) > 1 {
			pooled = append(pooled, record.Name)
		}
	}
	if pooled != nil {
		r.add(important, Merged, pooled, "%s: pooled, as transcripts of one gene, the different sequences of %s given more than once",
			file, count(len(pooled), "name"))
	}
}

type sequenceFile struct {
	name      string
	sequences []sequence
}

type sequence struct {
	name, bases string
	// title is a FASTA record's whole first line.
	title string
}

func (r *reader) readSequenceFile(f *File) (*sequenceFile, error) {
	file, err := r.open(f)
	if err != nil {
		return nil, err
	}
	result, format := &sequenceFile{name: file.Name}, "FASTA"
	if strings.HasPrefix(strings.TrimSpace(file.Text), ">") || strings.Contains(file.Text, "\n>") {
		err = result.readFASTA(r.ctx, file.Text)
	} else {
		format, err = "rows of a name and a sequence", r.readSequenceRows(file, f, result)
	}
	r.add(detail, Read, nil, "%s: %s; %s", file.Name, format, count(len(result.sequences), "sequence"))
	return result, err
}

func (f *sequenceFile) readFASTA(ctx context.Context, text string) error {
	var title string
	var letters []byte
	number, titleLine := 0, 0
	finish := func() error {
		if titleLine == 0 {
			return nil
		}
		name, _, _ := strings.Cut(dataset.Tidy(title), " ")
		return f.add(fmt.Sprintf("line %d", titleLine), sequence{name: name, title: strings.Clone(title)}, string(letters))
	}
	for line := range strings.Lines(text) {
		number++
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == ';' || line[0] == '#':
		case line[0] == '>':
			if err := finish(); err != nil {
				return err
			}
			title, titleLine, letters = line[1:], number, letters[:0]
		case titleLine == 0:
			return fmt.Errorf("%s: line %d: %.40q stands before the first FASTA record, which starts with \">\"", f.name, number, line)
		default:
			letters = append(letters, line...)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return finish()
}

var sequenceHeader = header(`(rna|dna|lncrna|transcript|nucleotide)?(sequence|seq)s?`)

func (r *reader) readSequenceRows(file *table.File, f *File, result *sequenceFile) error {
	t, err := r.split(file, f)
	if err != nil {
		return err
	}
	if firstFullRow(t.Head) < 0 {
		return t.Errorf(t.Head[0], "%.40q is neither a FASTA title, which starts with \">\", nor a name and a sequence",
			strings.Join(t.Head[0].Cells, " "))
	}
	l, err := newList(t, func(row table.Row) bool {
		return row.Filled() > 1 && newHeader(row).headed(sequenceHeader) != nil
	}, f.Columns)
	if err != nil {
		return err
	}
	columns, err := l.sequenceColumns(f.Columns)
	if err != nil {
		return err
	}
	start := l.body[0].Line
	if l.header.Cells == nil && len(l.above) > 0 && len(l.above[0].Cells) == 1 && !strings.ContainsAny(l.above[0].Cells[0], "#= ") {
		start = 1 // not a title, but a name that lacks its sequence
	}
	return t.Each(r.ctx, start, func(row table.Row) error {
		if strings.HasPrefix(row.Cells[0], "#") {
			return nil
		}
		if len(row.Cells) > l.width {
			return l.errTooWide(row)
		}
		return result.add(t.Place(row), sequence{name: strings.Clone(row.Cell(columns[0]))}, row.Cell(columns[1]))
	})
}

// sequenceColumns returns the column of names and that of sequences.
func (l *list) sequenceColumns(given []Column) ([2]int, error) {
	if given != nil {
		return l.findTwo(given)
	}
	isSequence := func(cell string) bool {
		_, problem := toDNA(cell)
		return problem == "" && len(cell) > 20 // a symbol such as GACAT1 is made of bases too
	}
	names, sequences := l.namedColumns([2]kind{lncRNA, disease})[0], l.headed(sequenceHeader)
	switch {
	case len(names) == 1 && len(sequences) == 1:
		return [2]int{names[0], sequences[0]}, nil
	case l.width == 2 && (first(sequences) == 0 || l.mostly(0, isSequence) && !l.mostly(1, isSequence)):
		return [2]int{1, 0}, nil
	case l.width == 2:
		return [2]int{0, 1}, nil
	}
	return [2]int{}, fmt.Errorf("%s: is neither FASTA nor two columns of a name and a sequence; %s", l.Name, l.describeAll())
}

func (f *sequenceFile) add(place string, s sequence, letters string) error {
	var problem string
	if s.bases, problem = toDNA(letters); dataset.Tidy(s.name) == "" {
		problem = "has no name"
	}
	if problem != "" {
		return fmt.Errorf("%s: %s: the record %.60q %s", f.name, place, s.name, problem)
	}
	if f.sequences = append(f.sequences, s); len(f.sequences) > 4*dataset.MaxNodes {
		return fmt.Errorf("%s: has more sequences than the limit of %d", f.name, 4*dataset.MaxNodes)
	}
	return nil
}

// toDNA returns the bases in upper case with T for U, without gaps and position numbers, or what is wrong.
func toDNA(letters string) (bases, problem string) {
	var dna strings.Builder
	dna.Grow(len(letters))
	ambiguous := 0
	for _, letter := range letters {
		if letter >= 'a' && letter <= 'z' {
			letter -= 'a' - 'A'
		}
		switch {
		case letter == 'A' || letter == 'C' || letter == 'G' || letter == 'T' || letter == 'N':
		case letter == 'U':
			letter = 'T'
		case strings.ContainsRune("RYSWKMBDHVX", letter):
			ambiguous++
		case strings.ContainsRune(" \t\u00a0-.0123456789", letter):
			continue
		case letter >= 'A' && letter <= 'Z':
			return "", fmt.Sprintf("looks like a protein or text, not RNA or DNA: it has %q at position %d", letter, dna.Len()+1)
		default:
			return "", fmt.Sprintf("has %q at position %d, which is no base", letter, dna.Len()+1)
		}
		dna.WriteByte(byte(letter))
	}
	if dna.Len() == 0 {
		return "", "is empty: it has no sequence"
	}
	if 2*ambiguous > dna.Len() {
		return "", "looks like a protein, not RNA or DNA: most of its letters are not A, C, G, T or U"
	}
	return dna.String(), ""
}

// symbolInTitle finds a gene's symbol where Ensembl, NCBI and lists of fields put it.
var symbolInTitle = regexp.MustCompile(`\bgene(?:_symbol|_name)?[:=]([^\s\]]+)|\(([^\s()]+)\),|^\S*\|\S* (\S+)`)

// lncRNA returns the node that a sequence belongs to, or none.
func (s sequence) lncRNA(known *nodes) int {
	candidates := append([]string{s.title, s.name}, strings.Split(s.name, "|")...)
	for _, match := range symbolInTitle.FindAllStringSubmatch(s.title, -1) {
		candidates = append(candidates, match[1:]...)
	}
	for i, name := range candidates {
		if node := known.find(name); node != none && (i < 2 || !isNumber(name)) {
			return node
		}
	}
	return none
}

// readSequences comes before the nodes are settled, since a manifest may keep only lncRNAs with a sequence.
func (a *assembly) readSequences() (err error) {
	if a.manifest.Sequences == nil {
		return nil
	}
	if a.sequences, err = a.readSequenceFile(a.manifest.Sequences); err != nil || !a.manifest.OnlyWithSequence {
		return err
	}
	all := a.lncRNAs.newNodes(a.associationColumns(0))
	records, _, err := a.sequences.match(all)
	for _, l := range a.associations {
		if without := l.keep(0, func(name string) bool { return records[all.find(name)].Transcripts != nil }); without != nil {
			a.add(detail, Dropped, without, "%s: dropped %s with no sequence", l.name, count(len(without), "lncRNA"))
		}
	}
	return err
}

// match returns a record for each node, and the names of the sequences that belong to none.
func (f *sequenceFile) match(known *nodes) (records []dataset.Record, strangers []string, err error) {
	records = make([]dataset.Record, len(known.names))
	for _, s := range f.sequences {
		if node := s.lncRNA(known); node == none {
			strangers = append(strangers, s.name)
		} else {
			records[node] = dataset.Record{Name: known.names[node], Transcripts: append(records[node].Transcripts, s.bases)}
		}
	}
	if len(strangers) == len(f.sequences) {
		err = errNoMatch(f.name, strangers, known)
	}
	return records, strangers, err
}

func (a *assembly) joinSequences() error {
	if a.sequences == nil {
		return nil
	}
	records, strangers, err := a.sequences.match(a.lncRNAs)
	if err != nil {
		return err
	}
	a.pool(a.sequences.name, records)
	a.reportStrangers(a.sequences.name, strangers, len(a.sequences.sequences), "sequence")
	var without []string
	for node, record := range records {
		if a.data.Sequences = append(a.data.Sequences, record.Transcripts); record.Transcripts == nil {
			without = append(without, a.lncRNAs.names[node])
		}
	}
	if without != nil {
		a.add(important, Unmatched, without, "%s: %d of %d lncRNAs have no sequence", a.sequences.name, len(without), len(records))
	}
	return nil
}
