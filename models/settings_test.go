package models

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type toy struct {
	Model
	epochs int
	rate   float64
	filter bool
	kind   string
}

func (*toy) Name() string { return "toy" }

func (m *toy) Settings() []Setting {
	return []Setting{
		Int("epochs", &m.epochs, 1, 9, ""), Float("rate", &m.rate, 0, 1, ""),
		Bool("filter", &m.filter, ""), Choice("kind", &m.kind, []string{"plain", "paper"}, ""),
	}
}

type bare struct{ Model }

func (bare) Name() string        { return "bare" }
func (bare) Settings() []Setting { return nil }

func TestConfigureSetsTheModelsThatHaveTheSetting(t *testing.T) {
	first, second := &toy{}, &toy{}
	for name, value := range map[string]string{"Epochs": " 7 ", "rate": "5E-5", "filter": "ON", "kind": "Paper"} {
		require.NoError(t, Configure(name, value, first, bare{}, second))
	}
	assert.Equal(t, &toy{epochs: 7, rate: 5e-5, filter: true, kind: "paper"}, first)
	assert.Equal(t, first, second)

	copied := &toy{}
	for _, s := range first.Settings() {
		require.NoError(t, Configure(s.Name, s.Value(), copied))
	}
	assert.Equal(t, first, copied, "Set accepts what Value gives")
}

func TestConfigureRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"epochs", "10", `toy: setting epochs: "10" is not a whole number from 1 to 9`},
		{"epochs", "1.5", `toy: setting epochs: "1.5" is not a whole number from 1 to 9`},
		{"rate", "NaN", `toy: setting rate: "NaN" is not a number from 0 to 1`},
		{"filter", "", `toy: setting filter: "" is not true or false (or on, off)`},
		{"kind", "other", `toy: setting kind: "other" is not one of plain, paper`},
		{"epoch", "1", `unknown setting "epoch": toy has epochs, rate, filter, kind; bare has none`},
	} {
		model := &toy{}
		assert.EqualError(t, Configure(c[0], c[1], model, bare{}), c[2])
		assert.Equal(t, &toy{}, model)
	}
}

func TestValidateReportsEveryBadField(t *testing.T) {
	assert.NoError(t, Validate(&toy{epochs: 1, kind: "plain"}))
	err := Validate(&toy{rate: 2, kind: "plain"})
	assert.ErrorContains(t, err, "epochs")
	assert.ErrorContains(t, err, "rate")
}
