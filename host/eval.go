package host

import (
	"math/big"

	"github.com/ompfront/ompfront/source"
)

// Value is what the source alone tells of an expression.
type Value struct {
	Kind ValueKind
	Int  *big.Int // the value of a Constant; true is 1 and false is 0
	// Needs names what keeps the value from being constant: variables, template parameters or unseen names.
	Needs []string
}

// ValueKind says when an expression's value is known.
type ValueKind uint8

// The kinds of value.
const (
	Unknown      ValueKind = iota // it may be constant: it needs an unseen name, a type or an open #if condition
	Constant                      // an integer or logical constant
	OtherLiteral                  // a constant that is neither, such as 1.5 or a string
	Dependent                     // constant once a template's arguments are known
	RunTime                       // surely not a constant expression
)

// Int64 returns the value of a [Constant] that fits.
func (v Value) Int64() (int64, bool) {
	if v.Kind != Constant || !v.Int.IsInt64() {
		return 0, false
	}
	return v.Int.Int64(), true
}

// Eval evaluates an expression that stands at the statement, with the macros, enumerators, constant integers
// and Fortran parameters that are visible there.
func (s *Stmt) Eval(expr []source.Token) Value { return Value{} }

// EvalWith is like [Stmt.Eval], but first asks given for the value of each name; nil means that it has none.
// A name with members or qualifiers, such as "a.b", "a%b" or "n::x", is asked as a whole. s may be nil.
func (s *Stmt) EvalWith(expr []source.Token, given func(name string) *big.Int) Value { return Value{} }
