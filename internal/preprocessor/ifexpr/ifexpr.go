// Package ifexpr turns the expression of an #if into a condition that package cond can reason about.
package ifexpr

import (
	"math"
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Env tells [Parse] about the names that are left in an #if after its macros are replaced.
type Env interface {
	// Defined returns the condition under which the name is a macro.
	Defined(name string) *cond.Expr
	// Variable describes a name whose value is unknown. See [cond.Defined] for the version.
	Variable(name string) (version int, positive bool)
	// Fresh returns a version that no other atom has.
	Fresh() int
}

// Parse returns the condition that the expression of an #if states. What it cannot take apart, also what is
// malformed, becomes an opaque atom.
func Parse(tokens []source.Token, env Env) (stated *cond.Expr) {
	host.InspectExpr(tokens, source.CPP, func(e *host.Expr, err error) {
		if err != nil {
			stated = opaque(&host.Expr{Tokens: tokens}, env)
		} else {
			stated = condition(e, env)
		}
	})
	return stated
}

func condition(e *host.Expr, env Env) *cond.Expr {
	e = e.Unparen()
	if name, n := DefinedOperand(e.Tokens); n > 0 && n == len(e.Tokens) {
		return env.Defined(name)
	}
	switch {
	case e.Is(host.BinaryExpr, "&&"):
		return cond.And(condition(e.X, env), condition(e.Y, env))
	case e.Is(host.BinaryExpr, "||"):
		return cond.Or(condition(e.X, env), condition(e.Y, env))
	case e.Is(host.UnaryExpr, "!"):
		return cond.Not(condition(e.X, env))
	case isVariable(e):
		return relation(e.Name, "!=", 0, env)
	case e.Is(host.BinaryExpr) && mirrored[e.Op] != "":
		name, op, number := e.X.Unparen(), e.Op, e.Y.Unparen()
		if !isVariable(name) {
			name, op, number = number, mirrored[op], name
		}
		if isVariable(name) && number.Kind == host.LiteralExpr {
			if n := number.EvalIf(nil); n != nil && n.IsInt64() && n.Int64() != math.MaxInt64 {
				return relation(name.Name, op, n.Int64(), env)
			}
		}
	case len(e.Tokens) == 1 && e.Tokens[0].Text == cond.Elided:
		return cond.Opaque(cond.Elided, env.Fresh())
	}
	return opaque(e, env)
}

func isVariable(e *host.Expr) bool { return e.Kind == host.NameExpr && len(e.Tokens) == 1 }

// mirrored has each comparison with its sides swapped.
var mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// relation returns the condition that compares a name with a number.
func relation(name, op string, n int64, env Env) *cond.Expr {
	version, positive := env.Variable(name)
	atom, greatest := cond.AtMost, n
	switch op {
	case "==", "!=":
		atom = cond.Equal
	case "<", ">=":
		atom, greatest = cond.Below, n-1
	}
	e := cond.False()
	if !positive || greatest > 0 {
		e = atom(name, version, n)
	}
	if op == "!=" || op == ">" || op == ">=" {
		return cond.Not(e)
	}
	return e
}

// DefinedOperand returns the name in a leading "defined X" or "defined(X)", and the number of tokens in that
// form, which is 0 if the tokens start otherwise.
func DefinedOperand(tokens []source.Token) (name string, n int) {
	switch {
	case len(tokens) < 2 || tokens[0].Text != "defined":
	case tokens[1].Kind == source.Ident:
		return tokens[1].Text, 2
	case len(tokens) >= 4 && tokens[1].Text == "(" && tokens[2].Kind == source.Ident && tokens[3].Text == ")":
		return tokens[2].Text, 4
	}
	return "", 0
}

// opaque settles any other test if it is constant, and otherwise makes an atom of it.
func opaque(e *host.Expr, env Env) *cond.Expr {
	version, derived := 0, false
	tokens := settleDefined(e.Tokens, func(name string) (defined, known bool) {
		c := env.Defined(name)
		known = c == nil || c == cond.False()
		derived = derived || !known && !cond.IsDefined(c, name)
		return c == nil, known
	})
	if len(tokens) < len(e.Tokens) && e.Kind != host.OpaqueExpr {
		e, _ = host.ParseExpr(tokens, source.CPP)
	}
	if n := e.EvalIf(nil); n != nil {
		return cond.Constant(n.Sign() != 0)
	}
	for _, t := range tokens {
		if t.Kind == source.Ident {
			v, _ := env.Variable(t.Text)
			version = max(version, v)
		}
	}
	if derived { // the text does not say what its "defined" rests on
		version = env.Fresh()
	}
	binds := cond.BindsAsComparison
	switch {
	case e.Is(host.CallExpr), e.Is(host.UnaryExpr, "!"), len(tokens) == 1:
		binds = cond.BindsAsOperand
	case e.Is(host.ConditionalExpr), e.Is(host.OpaqueExpr), e.Is(host.AssignExpr), e.Is(host.BinaryExpr, ","):
		binds = cond.BindsLoosely
	}
	return cond.OpaqueTest(tokens, version, binds)
}

// settleDefined replaces each use of "defined" whose answer is known by 0 or 1.
func settleDefined(tokens []source.Token, ask func(name string) (defined, known bool)) []source.Token {
	if !slices.ContainsFunc(tokens, func(t source.Token) bool { return t.Text == "defined" }) {
		return tokens
	}
	settled := make([]source.Token, 0, len(tokens))
	for len(tokens) > 0 {
		name, n := DefinedOperand(tokens)
		kept := tokens[:max(n, 1)]
		if tokens = tokens[len(kept):]; n > 0 {
			if defined, known := ask(name); known && defined {
				kept = []source.Token{{Text: "1", Kind: source.Number}}
			} else if known {
				kept = []source.Token{{Text: "0", Kind: source.Number}}
			}
		}
		settled = append(settled, kept...)
	}
	return settled
}

// FromString is the inverse of [cond.String]. Each part that was left out becomes an atom of its own.
func FromString(text string) *cond.Expr { return fromString(text, new(unknownNames)) }

// FromPossible is [FromString] for a condition that can hold. If its text says otherwise, an unseen header changed a
// name between two tests of it.
func FromPossible(text string) *cond.Expr {
	if e := FromString(text); cond.Possible(e) {
		return e
	}
	return fromString(text, &unknownNames{tested: map[string]bool{}})
}

func fromString(text string, env Env) *cond.Expr {
	tokens := scan.Tokens(nil, text, 0, source.CPP)
	if len(tokens) == 0 {
		return nil
	}
	return Parse(tokens, env)
}

type unknownNames struct {
	versions int
	tested   map[string]bool // if not nil, a name changes after its first test
}

func (u *unknownNames) Defined(name string) *cond.Expr { return cond.Defined(name, u.version(name)) }

func (u *unknownNames) Variable(name string) (int, bool) { return u.version(name), false }

func (u *unknownNames) version(name string) int {
	if u.tested[name] {
		return u.Fresh()
	} else if u.tested != nil {
		u.tested[name] = true
	}
	return 0
}

func (u *unknownNames) Fresh() int {
	u.versions++
	return u.versions
}
