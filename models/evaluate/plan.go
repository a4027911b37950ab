package evaluate

import (
	"fmt"
	"strconv"
	"strings"
)

// Protocol says how much of a model is kept from the held-out pairs.
type Protocol string

const (
	// HeldOut hands a model the training part alone.
	HeldOut Protocol = "held-out"
	// Paper lets the embeddings of a [models.TwoStage] see every known pair, and cross-validates only its
	// classifier. That is optimistic, and serves to reproduce published figures. Other models stay held out.
	Paper Protocol = "paper"
)

// Scheme says what is held out. The zero value stands for [ByPairs].
type Scheme string

// The schemes that cross-validate.
const (
	ByPairs   Scheme = "pairs"   // known pairs at random
	ByLncRNA  Scheme = "lncrna"  // whole lncRNAs
	ByDisease Scheme = "disease" // whole diseases
	ByBoth    Scheme = "both"    // the pairs between unseen lncRNAs and unseen diseases
)

const yearPrefix = "year="

// ByYear trains on the pairs that were reported up to a year, and holds out the later ones. It makes one fold.
func ByYear(last int) Scheme { return Scheme(yearPrefix + strconv.Itoa(last)) }

// Year returns the last year of training, or 0 if the scheme is not [ByYear].
func (s Scheme) Year() int {
	digits, found := strings.CutPrefix(string(s), yearPrefix)
	if year, err := strconv.Atoi(digits); found && err == nil && year >= 1000 && year <= 9999 {
		return year
	}
	return 0
}

// MaxSplits is the most folds x repeats of one plan.
const MaxSplits = 100_000

// Plan describes a repeated k-fold cross-validation, or a split by year, which takes no notice of Folds.
type Plan struct {
	Folds    int      `json:"folds"`
	Repeats  int      `json:"repeats"`
	Protocol Protocol `json:"protocol"`
	Split    Scheme   `json:"split"`
}

// Validate reports what is wrong with a plan, whatever the data.
func (p Plan) Validate() error {
	switch p.Split {
	case "", ByPairs, ByLncRNA, ByDisease, ByBoth:
		if p.Folds < 2 {
			return fmt.Errorf("folds must be at least 2, not %d", p.Folds)
		}
	default:
		if p.Folds = 1; p.Split.Year() == 0 {
			return fmt.Errorf("split must be %s, %s, %s, %s or %sYYYY, not %q", ByPairs, ByLncRNA, ByDisease, ByBoth, yearPrefix, p.Split)
		}
	}
	switch {
	case p.Repeats < 1:
		return fmt.Errorf("repeats must be at least 1, not %d", p.Repeats)
	case p.Folds > MaxSplits/p.Repeats:
		return fmt.Errorf("%d folds x %d repeats is above the limit of %d", p.Folds, p.Repeats, MaxSplits)
	case p.Protocol != HeldOut && p.Protocol != Paper:
		return fmt.Errorf("protocol must be %s or %s, not %q", HeldOut, Paper, p.Protocol)
	}
	return nil
}
