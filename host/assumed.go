package host

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/source"
)

// Assumption is something that the reading of a file takes for granted, and that a build may make false. Reading
// and warnings may rest on one. An error may not, and neither may text that is written.
type Assumption struct {
	Kind   AssumptionKind `json:"kind"`
	Name   string         `json:"name,omitempty"`   // the macro, the constant or the function
	Header string         `json:"header,omitempty"` // for [GuessedHeader], as diagnostics name it
}

// AssumptionKind says why a fact is not certain.
type AssumptionKind uint8

// The kinds of assumption.
const (
	// ConditionalDefinition says that a macro or a constant has its definition under some #if conditions only, as
	// an #ifndef default has. A -D option or another arm could give it another.
	ConditionalDefinition AssumptionKind = iota
	// GuessedHeader says that a macro or a declaration comes from a header that was only found by searching the tree, from one that
	// it includes, or from an #if arm that such a macro chose.
	GuessedHeader
	// UnseenHeader says that a macro is defined as a number before a header that is out of sight, which may change it.
	UnseenHeader
	// LongWidth says that a value would differ if long and size_t had 32 bits and not 64.
	LongWidth
	// Compiler says that a predefined macro differs between compilers, and that LLVM's is taken.
	Compiler
	// Undecided says that the #if conditions or the contexts of a place are too many to be told apart.
	Undecided
)

var assumptionKinds = []string{"definition", "guessed-header", "unseen-header", "long", "compiler", "undecided"}

// String returns the kind's name in JSON output, such as "guessed-header".
func (k AssumptionKind) String() string { return assumptionKinds[min(k, Undecided)] }

// MarshalText returns what [AssumptionKind.String] does.
func (k AssumptionKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *AssumptionKind) UnmarshalText(text []byte) error {
	i := slices.Index(assumptionKinds, string(text))
	if i < 0 {
		return fmt.Errorf("found the assumption %q, want one of %s", text, strings.Join(assumptionKinds, ", "))
	}
	*k = AssumptionKind(i)
	return nil
}

// String says what is assumed, as a clause that can follow "assumes that".
func (a Assumption) String() string {
	switch a.Kind {
	case ConditionalDefinition:
		return "`" + a.Name + "` has the definition that is in sight, which -D or another #if arm could change"
	case GuessedHeader:
		return "`" + a.Name + "` is as " + a.Header + " leaves it, a header that was only found by searching the tree"
	case UnseenHeader:
		return "no header that is out of sight changes `" + a.Name + "`"
	case LongWidth:
		return "`long` and `size_t` have 64 bits"
	case Compiler:
		return "`" + a.Name + "` is as LLVM's compilers predefine it"
	}
	return "the #if conditions and contexts that are too many to follow make no difference"
}

// AddAssumptions appends to a list the assumptions that it lacks.
func AddAssumptions(list []Assumption, more ...Assumption) []Assumption {
	for _, a := range more {
		if !slices.Contains(list, a) {
			list = append(list, a)
		}
	}
	return list
}

// Certain reports whether the file was read without assumptions. A macro whose definition is assumed then stays
// a name with the flag [source.Unsettled], an #if that tests it is open, and no value rests on an [Assumption].
func (f *File) Certain() bool { return f.NoAssumptions }

// AssumedMacros returns what the expansion of some tokens of the file takes for granted, at their place and under
// a condition such as that of their statement. It follows macros through other macros. If it returns nothing, each
// macro that is replaced there has that definition in every build.
func (f *File) AssumedMacros(tokens []source.Token, under *Cond) []Assumption {
	if !f.Preprocessed() {
		return nil
	}
	return f.preprocessor().Assumed(tokens, under)
}

// AssumedTests yields each conditional, from its #if to its #endif, that a [GuessedHeader] helped to settle. In
// another build its other arms may be compiled.
func (f *File) AssumedTests() iter.Seq2[source.Span, Assumption] {
	if !f.Preprocessed() {
		return func(func(source.Span, Assumption) bool) {}
	}
	return f.preprocessor().AssumedTests()
}

// Assumptions returns what [Stmt.Eval] takes for granted in an expression: in its macros, and in the declarations
// of the enumerators, constants and Fortran parameters that it names, however indirectly.
func (s *Stmt) Assumptions(expr []source.Token) []Assumption {
	if s == nil || s.Scope == nil {
		return nil
	}
	reader := s.Scope.reader()
	if !reader.Preprocessed() && len(reader.Imports) == 0 {
		return nil
	}
	decls, all := s.Constants(expr), s.AssumedMacros(expr)
	declared := map[string]*Cond{} // the condition under which each constant has one of its declarations
	for _, d := range decls {
		if earlier, seen := declared[d.Name]; seen {
			declared[d.Name] = earlier.Or(reader.condOf(d))
		} else {
			declared[d.Name] = reader.condOf(d)
		}
		all = AddAssumptions(all, reader.assumptionsOf(d)...)
	}
	for _, d := range decls {
		if !s.Cond.Implies(declared[d.Name]) || d.hasRivalStatement() {
			all = AddAssumptions(all, Assumption{Kind: ConditionalDefinition, Name: d.Name})
		}
	}
	if s.Lang().IsFortran() {
		return all
	}
	if wide := s.evalBy(&evaluator{given: noValue}, expr); wide.Kind == Constant {
		if narrow := s.evalBy(&evaluator{given: noValue, narrow: true}, expr); narrow.Kind != Constant || narrow.Int.Cmp(wide.Int) != 0 {
			all = append(all, Assumption{Kind: LongWidth})
		}
	}
	return all
}

// assumptionsOf returns those of a constant's own initializer, of the #if lines around it and of the way to its file.
func (f *File) assumptionsOf(d *Decl) (all []Assumption) {
	at := f.placeOf(d, d.Init.End)
	if at.scope.view != nil {
		all = at.scope.view.Assumptions(d.Name)
	} else if line := d.Scope.File.Origin; line != nil {
		all = Place{Lines: []*Import{line}}.Assumptions(d.Name)
	}
	if !d.Init.IsZero() {
		all = AddAssumptions(all, at.scope.assumedMacros(d.tokensIn(nil, d.Init), at.cond)...)
	}
	for span, a := range d.Scope.File.AssumedTests() {
		if span.Contains(d.Span) {
			all = AddAssumptions(all, a)
		}
	}
	return all
}

// hasRivalStatement reports whether a Fortran parameter gets its value in an #if arm, apart from the statement
// that declares it. Its one Decl then tells nothing of the other arms.
func (d *Decl) hasRivalStatement() bool {
	if d.Kind != NamedConstant || d.Stmt == nil || d.Stmt.Span.Contains(d.Init) || d.Scope.Stmt == nil {
		return false
	}
	return slices.ContainsFunc(d.Scope.Stmt.Body, func(s *Stmt) bool { return s.Span.Contains(d.Init) && !d.Stmt.Cond.Implies(s.Cond) })
}

// narrowTypes gives the types that are as wide as a long or a pointer their names on a 32-bit machine.
var narrowTypes = map[string]string{
	"long": "int32_t", "ssize_t": "int32_t", "ptrdiff_t": "int32_t", "intptr_t": "int32_t", "size_t": "uint32_t", "uintptr_t": "uint32_t",
}

// sized returns C tokens with the types and suffixes that give them the evaluator's width of long.
func (e *evaluator) sized(tokens []source.Token) []source.Token {
	if !e.narrow {
		return tokens
	}
	isLong := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].Text == "long" }
	narrow := slices.Clone(tokens)
	for i, t := range tokens {
		switch lower := strings.ToLower(t.Text); {
		case t.Kind == source.Number && !strings.Contains(lower, "ll"):
			narrow[i].Text = strings.NewReplacer("l", "", "z", "").Replace(lower)
		case narrowTypes[t.Text] != "" && !isLong(i-1) && !isLong(i+1):
			narrow[i].Text = narrowTypes[t.Text]
		}
	}
	return narrow
}
