// Package catalog finds the models by name.
package catalog

import (
	"fmt"
	"strings"

	"github.com/lncast/lncast/models"
	"github.com/lncast/lncast/models/baseline"
	"github.com/lncast/lncast/models/hgcgan"
	"github.com/lncast/lncast/models/resgcna"
	"github.com/lncast/lncast/models/stack"
)

// The models to use when none is asked for.
const (
	Default             = "stack"
	DefaultForSequences = "hgcgan"
)

// All returns a new instance of every model, with its default settings.
func All() []models.Model {
	return []models.Model{stack.New(), resgcna.New(), hgcgan.New(), baseline.Degree{}, baseline.NewRWR(), baseline.Walk{}, baseline.NewEASE()}
}

// Names returns the names of all the models.
func Names() (names []string) {
	for _, model := range All() {
		names = append(names, model.Name())
	}
	return names
}

// New returns the named model with its default settings. Case and dashes do not matter, so "HGC-GAN" will do.
func New(name string) (models.Model, error) {
	for _, model := range All() {
		if strings.EqualFold(model.Name(), strings.ReplaceAll(strings.TrimSpace(name), "-", "")) {
			return model, nil
		}
	}
	return nil, fmt.Errorf("unknown model %q; the models are %s", name, strings.Join(Names(), ", "))
}
