package lint

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/codes"
)

// Options says what [Check] looks for. The zero value runs every built-in rule that is not optional.
type Options struct {
	// Std is the version of OpenMP that the code must keep to; zero allows what any version does. Give the parser
	// the same version, since it judges the directives' syntax.
	Std directives.Version
	// Compiler names a compiler, such as "gcc-16", whose departures from the specification are to be reported.
	Compiler string
	// Throws names the functions and macros that throw a C++ exception.
	Throws []string
	// Select lists the codes to report, whether a rule or the parser gives them. The word "default" stands for all
	// but those of optional rules, and "all" for every code. An empty list means "default".
	Select []string
	// Ignore lists codes to leave out, even if they are selected.
	Ignore []string
	// Rules holds rules to run beside the built-in ones.
	Rules []Rule
}

// The words that stand for several codes.
const (
	allCodes     = "all"
	defaultCodes = "default"
)

// Validate returns an error if a code is not known, or if a custom rule is incomplete or its code is taken.
func (o Options) Validate() error {
	for i, r := range o.Rules {
		switch earlier := (Options{Rules: o.Rules[:i]}); {
		case r.Code == "" || r.Run == nil:
			return fmt.Errorf("custom rule %d (%q) needs both a Code and a Run function", i+1, r.Code)
		case earlier.knows(r.Code):
			return fmt.Errorf("custom rule %d: the code %q is already taken", i+1, r.Code)
		}
	}
	for _, list := range [...][]string{o.Select, o.Ignore} {
		for _, code := range list {
			if !o.knows(code) {
				return fmt.Errorf("unknown code %q%s", code, o.nearCodes(code))
			}
		}
	}
	return nil
}

// wants reports whether findings with a code are to be reported.
func (o Options) wants(code string, optional bool) bool {
	names := func(word string) bool { return word == code || word == allCodes || word == defaultCodes && !optional }
	selected := slices.ContainsFunc(o.Select, names) || len(o.Select) == 0 && !optional
	return selected && !slices.ContainsFunc(o.Ignore, names)
}

func (o Options) knows(code string) bool {
	_, found := slices.BinarySearch(builtinCodes(), code)
	return found || slices.ContainsFunc(o.Rules, func(r Rule) bool { return r.Code == code })
}

// nearCodes returns the end of a message about an unknown code.
func (o Options) nearCodes(code string) string {
	return ""
}

// builtinCodes holds, sorted, every word that may be selected without custom rules.
var builtinCodes = sync.OnceValue(func() []string {
	all := []string{allCodes, defaultCodes}
	for _, r := range builtin() {
		all = append(all, r.Code)
	}
	for _, c := range codes.All() {
		all = append(all, c.Name)
	}
	slices.Sort(all)
	return all
})
