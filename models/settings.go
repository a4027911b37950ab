package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Setting is a named field of a model, with the values that it may take.
type Setting struct {
	Name, Help string
	// Allowed describes the values that Set accepts.
	Allowed string

	get func() string
	set func(text string) bool
}

// Int binds a whole number in [low, high].
func Int(name string, field *int, low, high int, help string) Setting {
	return bind(name, help, fmt.Sprintf("a whole number from %d to %d", low, high), field, func(text string) (int, bool) {
		value, err := strconv.Atoi(text)
		return value, err == nil && low <= value && value <= high
	})
}

// Float binds a number in [low, high].
func Float(name string, field *float64, low, high float64, help string) Setting {
	return bind(name, help, fmt.Sprintf("a number from %g to %g", low, high), field, func(text string) (float64, bool) {
		value, err := strconv.ParseFloat(text, 64)
		return value, err == nil && low <= value && value <= high
	})
}

// Bool binds a switch.
func Bool(name string, field *bool, help string) Setting {
	return bind(name, help, "true or false (or on, off)", field, func(text string) (bool, bool) {
		on := slices.Contains([]string{"true", "on", "yes", "1"}, text)
		return on, on || slices.Contains([]string{"false", "off", "no", "0"}, text)
	})
}

// Choice binds one of several lower-case words.
func Choice[T ~string](name string, field *T, choices []T, help string) Setting {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return bind(name, help, "one of "+strings.Join(words, ", "), field, func(text string) (T, bool) {
		return T(text), slices.Contains(choices, T(text))
	})
}

func bind[T any](name, help, allowed string, field *T, parse func(string) (T, bool)) Setting {
	return Setting{name, help, allowed, func() string { return fmt.Sprint(*field) }, func(text string) bool {
		value, ok := parse(strings.ToLower(strings.TrimSpace(text)))
		if ok {
			*field = value
		}
		return ok
	}}
}

// Value returns the current value, in a form that Set accepts.
func (s Setting) Value() string { return s.get() }

// Set changes the field.
func (s Setting) Set(text string) error {
	if !s.set(text) {
		return fmt.Errorf("setting %s: %q is not %s", s.Name, text, s.Allowed)
	}
	return nil
}

// FindSetting returns the model's setting of that name, in any letter case.
func FindSetting(model Model, name string) (Setting, bool) {
	for _, s := range model.Settings() {
		if strings.EqualFold(s.Name, name) {
			return s, true
		}
	}
	return Setting{}, false
}

// Configure sets a setting in each of the models that has it. It is an error if none has.
func Configure(name, value string, models ...Model) error {
	var offered []string
	for _, model := range models {
		if s, found := FindSetting(model, name); !found {
			offered = append(offered, model.Name()+" has "+settingNames(model))
		} else if err := s.Set(value); err != nil {
			return fmt.Errorf("%s: %w", model.Name(), err)
		}
	}
	if len(offered) == len(models) {
		return fmt.Errorf("unknown setting %q: %s", name, strings.Join(offered, "; "))
	}
	return nil
}

func settingNames(model Model) string {
	var names []string
	for _, s := range model.Settings() {
		names = append(names, s.Name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// Validate reports each of the model's fields that holds a value which its setting does not allow.
func Validate[M any, P interface {
	*M
	Model
}](model P) error {
	scratch := *model // Set writes, and folds share the model
	var problems []error
	for _, s := range P(&scratch).Settings() {
		problems = append(problems, s.Set(s.Value()))
	}
	return errors.Join(problems...)
}
