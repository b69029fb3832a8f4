package host

import (
	"github.com/ompfront/ompfront/internal/bitnames"
	"github.com/ompfront/ompfront/source"
)

// Use is one appearance of a name in an expression. Keywords, type names, members after ".", "->" or "%",
// labels and argument keywords are not uses.
type Use struct {
	Name string // as spelled
	Span source.Span
	Decl *Decl // nil if no declaration is seen, and for a qualified name that is not found
	// Access says what is done to the variable or, with Part, to a part of it or to what it points to.
	Access Access
	Part   bool // a subscript, a member or a dereference follows or precedes: a[i], s.x, *p, p->x, s%x
	// Unsure says that the compiler may not see this use: it stands in the arguments of what may be a macro.
	Unsure bool
	// Op is the operator of an update such as "s += x", "s++", "s = s * x" or "s = max(s, x)": "+", "*", "max".
	Op string
}

// Access is a set of things that a [Use] does.
type Access uint8

// The ways of using a name. An update both reads and writes.
const (
	Read  Access = 1 << iota
	Write        // assigned, incremented, a Fortran loop counter or the target of a read statement
	// Escape means that it may be read or written out of sight: its address is taken, a reference may be bound
	// to it, it is a whole argument in C++ or Fortran, or a method is called on it.
	Escape
	Called      // it is the name in a call
	Unevaluated // only its type or shape is asked, as by sizeof, decltype or Fortran's kind and size
)

// String returns the names of the constants in the set, joined by "|".
func (a Access) String() string {
	return bitnames.String(a, "Read Write Escape Called Unevaluated")
}

// Call is a call of a named function.
type Call struct {
	Name      string // without any qualifier, as spelled
	Qualifier string // as in "a::b" for a::b::f()
	NameSpan  source.Span
	Span      source.Span // from the name to the closing parenthesis
	Args      [][]source.Token
	Object    []source.Token // what stands before ".", "->" or "%" in the call of a method
}

// Uses returns the uses of names in the statement's Head, but not in its Body. They come in the order of
// evaluation as far as that is known: the right side of an assignment before the left.
func (s *Stmt) Uses() []Use { return s.UsesIn(nil) }

// UsesIn is like [Stmt.Uses] for an expression that stands at the statement, such as a clause's argument. For
// nil it takes the statement's Head.
func (s *Stmt) UsesIn(expr []source.Token) []Use {
	switch s.Lang() {
	case 0:
		return nil
	case source.C, source.CPP:
		return s.cUses(expr)
	}
	return s.fortranUses(expr)
}

// Calls returns the calls in the statement's Head, outer ones before those in their arguments.
func (s *Stmt) Calls() []Call {
	switch s.Lang() {
	case 0:
		return nil
	case source.C, source.CPP:
		return s.cCalls()
	}
	return s.fortranCalls()
}

// Targets returns the labels that the statement may jump to: those of a goto in any form and, in Fortran,
// of an arithmetic if, an alternate return, or "err=", "end=" and "eor=".
func (s *Stmt) Targets() []source.Token {
	if s.Lang().IsFortran() {
		return s.fortranTargets()
	}
	if tokens := s.Tokens(); s.Kind == Goto && len(tokens) == 2 {
		return tokens[1:]
	}
	return nil
}

// Loop is the head of a loop, taken apart.
type Loop struct {
	// Var is the counter: the variable that the first part sets or declares. Its Text is empty if there is none.
	Var source.Token
	// Init, Test and Step are the three parts of C's "for (Init; Test; Step)". A While has only a Test.
	Init, Test, Step []source.Token
	// Lower is the counter's first value. Upper is the bound that Test compares it with, the second value of a
	// Fortran do, or the range of a RangeFor. Stride is what is added or taken away; nil if that is 1.
	Lower, Upper, Stride []source.Token
	Relation             string // of the counter to Upper: "<", "<=", ">", ">=" or "!="; empty if Test has another form
	Down                 bool   // Step takes Stride away
	Steps                bool   // Step has a form that OpenMP's canonical loop allows; always so in Fortran
}

// Loop returns the head of a loop. For any other statement it is the zero value.
func (s *Stmt) Loop() Loop {
	switch {
	case !s.IsLoop() || s.Lang() == 0:
		return Loop{}
	case s.Lang().IsFortran():
		return s.fortranLoop()
	}
	return s.cLoop()
}
