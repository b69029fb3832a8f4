package cond

import (
	"math"
	"math/big"
	"slices"

	"github.com/ompfront/ompfront/internal/consteval"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// Env tells [Parse] about the names that are left in an #if after its macros are replaced.
type Env interface {
	// Defined returns the condition under which the name is a macro.
	Defined(name string) *Expr
	// Variable describes a name whose value is unknown. The version is 0 until something out of sight may have
	// changed the name, and new after each such time.
	Variable(name string) (version int, positive bool)
	// Fresh returns a version that no other atom has.
	Fresh() int
}

// Parse returns the condition that the expression of an #if states. What it cannot take apart, also what is
// malformed, becomes an opaque atom.
func Parse(tokens []source.Token, env Env) *Expr { return parse(tokens, env, 0) }

// maxRescanned bounds the work on a condition that is both long and deep, since each level reads its tokens again.
const maxRescanned = 1 << 22

func parse(tokens []source.Token, env Env, depth int) *Expr {
	if depth > limit.Brackets || depth*len(tokens) > maxRescanned || len(tokens) == 1 && tokens[0].Text == Elided {
		return Opaque(Elided, env.Fresh())
	}
	switch loosest := loosestOperator(tokens); loosest {
	case "||", "&&":
		return parseList(tokens, loosest, env, depth)
	case "":
		if e, ok := parseOperand(tokens, env, depth); ok {
			return e
		}
	}
	if e, ok := parseComparison(tokens, env); ok {
		return e
	}
	return parseOpaque(tokens, env)
}

// operator returns a token's text, with the other spellings of logical operators made plain.
func operator(t source.Token) string {
	switch t.Text {
	case "and":
		return "&&"
	case "or":
		return "||"
	case "not":
		return "!"
	}
	return t.Text
}

// outside yields the indexes of the tokens that no parentheses hold, opening ones included.
func outside(tokens []source.Token) func(func(int) bool) {
	return func(yield func(int) bool) {
		depth := 0
		for i, t := range tokens {
			if depth == 0 && !yield(i) {
				return
			}
			switch t.Text {
			case "(":
				depth++
			case ")":
				depth--
			}
		}
	}
}

// loosestOperator returns "?", "||" or "&&" if that binds least tightly, and otherwise "".
func loosestOperator(tokens []source.Token) string {
	loosest := ""
	for i := range outside(tokens) {
		switch text := operator(tokens[i]); {
		case text == "?" || text == ",":
			return "?"
		case text == "||", text == "&&" && loosest == "":
			loosest = text
		}
	}
	return loosest
}

func parseList(tokens []source.Token, separator string, env Env, depth int) *Expr {
	join, list, start := And, (*Expr)(nil), 0
	if separator == "||" {
		join, list = Or, False()
	}
	for i := range outside(tokens) {
		if operator(tokens[i]) == separator {
			list, start = join(list, parse(tokens[start:i], env, depth)), i+1
		}
	}
	return join(list, parse(tokens[start:], env, depth))
}

// parseOperand reads a name, a use of "defined" or something in parentheses, after any number of "!".
func parseOperand(tokens []source.Token, env Env, depth int) (e *Expr, ok bool) {
	negated := false
	for len(tokens) > 0 && operator(tokens[0]) == "!" {
		tokens, negated = tokens[1:], !negated
	}
	if name, n := DefinedOperand(tokens); n > 0 && n == len(tokens) {
		e = env.Defined(name)
	} else if inner, ok := unwrap(tokens); ok {
		e = parse(inner, env, depth+1)
	} else if isVariable(tokens) {
		e = Not(relation(comparison{op: opEqual}, tokens[0].Text, 0, env))
	} else {
		return nil, false
	}
	if negated {
		e = Not(e)
	}
	return e, true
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

func unwrap(tokens []source.Token) (inner []source.Token, ok bool) {
	if len(tokens) < 2 || tokens[0].Text != "(" || tokens[len(tokens)-1].Text != ")" {
		return tokens, false
	}
	for i := range outside(tokens) {
		if i > 0 {
			return tokens, false
		}
	}
	return tokens[1 : len(tokens)-1], true
}

func isVariable(tokens []source.Token) bool {
	return len(tokens) == 1 && tokens[0].Kind == source.Ident && tokens[0].Text != "true" && tokens[0].Text != "false"
}

// comparison states "name OPERATOR n" as an atom with the bound n+offset, or as its opposite.
type comparison struct {
	operator, mirrored string
	op                 op
	offset             int8
	negated            bool
}

var comparisons = [...]comparison{
	{"==", "==", opEqual, 0, false},
	{"!=", "!=", opEqual, 0, true},
	{"<=", ">=", opAtMost, 0, false},
	{">", "<", opAtMost, 0, true},
	{"<", ">", opAtMost, -1, false},
	{">=", "<=", opAtMost, -1, true},
}

// parseComparison reads the comparison of a name with a number, either way round.
func parseComparison(tokens []source.Token, env Env) (e *Expr, ok bool) {
	for i := range outside(tokens) {
		if !slices.ContainsFunc(comparisons[:], func(c comparison) bool { return c.operator == tokens[i].Text }) {
			continue
		}
		name, _ := unwrap(tokens[:i])
		number, _ := unwrap(tokens[i+1:])
		mirrored := !isVariable(name)
		if mirrored {
			name, number = number, name
		}
		if !isVariable(name) || len(number) != 1 {
			return nil, false
		}
		n := evaluate(number, nil)
		if n == nil || !n.IsInt64() || n.Int64() == math.MaxInt64 {
			return nil, false
		}
		c := comparisons[slices.IndexFunc(comparisons[:], func(c comparison) bool {
			return mirrored && c.mirrored == tokens[i].Text || !mirrored && c.operator == tokens[i].Text
		})]
		if e = relation(c, name[0].Text, n.Int64(), env); c.negated {
			e = Not(e)
		}
		return e, true
	}
	return nil, false
}

func relation(c comparison, name string, n int64, env Env) *Expr {
	version, positive := env.Variable(name)
	e := atom(c.op, name, version, n+int64(c.offset))
	if e.offset = c.offset; positive && e.bound <= 0 {
		return False()
	}
	return e
}

// parseOpaque settles any other test if it is constant.
func parseOpaque(tokens []source.Token, env Env) *Expr {
	version, derived := 0, false
	tokens = settleDefined(tokens, func(name string) (defined, known bool) {
		e := env.Defined(name)
		known = e == nil || e == False()
		derived = derived || !known && (e.op != opDefined || e.text != name)
		return e == nil, known
	})
	if n := evaluate(tokens, nil); n != nil {
		return constant(n.Sign() != 0)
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
	e := Opaque(spell(tokens), version)
	e.tokens = slices.Clone(tokens)
	return e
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

// evaluate returns the value of an #if expression, or nil if it is not constant.
func evaluate(tokens []source.Token, name func(string) consteval.Value) *big.Int {
	return consteval.Eval(tokens, consteval.Env{Lang: source.CPP, Preprocessor: true, Name: name}).Int
}

func constant(holds bool) *Expr {
	if holds {
		return nil
	}
	return False()
}

// FromString is the inverse of [String]. Each part that was left out becomes an atom of its own.
func FromString(text string) *Expr { return fromString(text, new(unknownNames)) }

// FromPossible is [FromString] for a condition that can hold. If its text says otherwise, an unseen header changed a
// name between two tests of it.
func FromPossible(text string) *Expr {
	if e := FromString(text); Possible(e) {
		return e
	}
	return fromString(text, &unknownNames{tested: map[string]bool{}})
}

func fromString(text string, env Env) *Expr {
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

func (u *unknownNames) Defined(name string) *Expr { return Defined(name, u.version(name)) }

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
