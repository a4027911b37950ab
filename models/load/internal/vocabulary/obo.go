package vocabulary

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/lncast/lncast/models/load/internal/table"
)

// stanza is what matters of one [Term].
type stanza struct {
	line                      int
	id, name                  string
	altIDs, synonyms, parents []string
	obsolete                  bool
}

func (b builder) readOBO(ctx context.Context, file *table.File) error {
	var term *stanza
	finish := func() error {
		if term != nil && term.id == "" {
			return fmt.Errorf("%s: line %d: the term has no id", file.Name, term.line)
		}
		if term != nil && !term.obsolete {
			b.addStanza(term)
		}
		term = nil
		return cmp.Or(b.checkSize(file.Name), ctx.Err())
	}
	number := 0
	for line := range strings.Lines(file.Text) {
		number++
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			if err := finish(); err != nil {
				return err
			}
			if strings.HasPrefix(line, "[Term]") {
				term = &stanza{line: number}
			}
		} else if term != nil {
			tag, value, _ := strings.Cut(line, ":")
			term.set(strings.TrimSpace(tag), strings.TrimSpace(value))
		}
	}
	return finish()
}

func (s *stanza) set(tag, value string) {
	plain := func() string {
		text, _ := unescapeUntil(value, "!{")
		return text
	}
	switch tag {
	case "id":
		s.id = plain()
	case "name":
		s.name = plain()
	case "alt_id":
		s.altIDs = append(s.altIDs, plain())
	case "is_a":
		s.parents = append(s.parents, plain())
	case "is_obsolete":
		s.obsolete = plain() == "true"
	case "synonym", "exact_synonym":
		text, scope := unescapeUntil(strings.TrimPrefix(value, `"`), `"`)
		if tag == "exact_synonym" || strings.HasPrefix(scope, "EXACT") {
			s.synonyms = append(s.synonyms, text)
		}
	}
}

// unescapeUntil splits value at the first of the stops that no backslash escapes.
func unescapeUntil(value, stops string) (text, rest string) {
	var plain []byte
	for i := 0; i < len(value); i++ {
		c := value[i]
		if strings.IndexByte(stops, c) >= 0 {
			rest = value[i+1:]
			break
		}
		if c == '\\' && i+1 < len(value) {
			i++
			if c = value[i]; c == 'n' || c == 't' || c == 'W' {
				c = ' '
			}
		}
		plain = append(plain, c)
	}
	return strings.TrimSpace(string(plain)), strings.TrimSpace(rest)
}

func (b builder) addStanza(s *stanza) {
	concept := b.concept(s.id)
	b.Concepts[concept].Name = s.name
	b.add(concept, identifier, s.id)
	b.add(concept, primary, s.name)
	for _, id := range s.altIDs {
		b.add(concept, formerIdentifier, id)
	}
	for _, text := range s.synonyms {
		b.add(concept, synonym, text)
	}
	for _, id := range s.parents {
		if id != "" {
			parent := b.concept(id)
			b.Concepts[concept].Parents = append(b.Concepts[concept].Parents, parent)
		}
	}
}
