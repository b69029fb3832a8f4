package consteval

import (
	"strings"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// Env says how an expression is read. A nil function knows nothing.
type Env struct {
	Lang         source.Lang
	Preprocessor bool // the expression is that of an #if
	// Name returns the value of a name. One with members or qualifiers, such as "a.b", "a%b" or "n::x", is
	// asked as a whole.
	Name func(name string) Value
	// Call returns the value of a call, or of a Fortran array element. If the name is not declared, ok is false.
	Call func(name string, args []Value) (v Value, ok bool)
}

// Eval evaluates an expression whose macros have been replaced.
func Eval(tokens []source.Token, env Env) Value {
	p := parser{Env: env, tokens: tokens, fortran: env.Lang.IsFortran()}
	v := p.list()
	if p.failed || len(p.tokens) > 0 {
		return Value{Needs: v.Needs}
	}
	return v
}

// maxDepth bounds recursion. A bracket takes two levels.
const maxDepth = 4 * limit.Brackets

type parser struct {
	Env
	tokens  []source.Token // those not yet read
	fortran bool
	depth   int
	failed  bool
}

// peek returns the text of the token i ahead, in lower case in Fortran, or "" past the end.
func (p *parser) peek(i int) string {
	switch {
	case i >= len(p.tokens):
		return ""
	case p.fortran:
		return strings.ToLower(p.tokens[i].Text)
	}
	return p.tokens[i].Text
}

func (p *parser) isName(i int) bool { return i < len(p.tokens) && p.tokens[i].Kind == source.Ident }

func (p *parser) skip(n int) { p.tokens = p.tokens[min(n, len(p.tokens)):] }

func (p *parser) accept(text string) bool {
	found := p.peek(0) == text
	if found {
		p.skip(1)
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail()
	}
}

func (p *parser) fail() Value {
	p.tokens, p.failed = nil, true
	return Value{}
}

// list reads an expression with C's comma operator, or the parts of a Fortran complex number.
func (p *parser) list() Value {
	v := p.expression(precConditional)
	for p.accept(",") {
		v = inexact(v, p.expression(precConditional))
	}
	return v
}

// expression reads by precedence climbing.
func (p *parser) expression(least int) Value {
	if p.depth++; p.depth > maxDepth {
		return p.fail()
	}
	operators := cOperators
	if p.fortran {
		operators = fortranOperators
	}
	v := p.operand()
	for {
		op, ok := operators[p.peek(0)]
		if !ok || op.prec < least {
			break
		}
		p.skip(1)
		if op.prec == precPower { // it groups from the right
			op.prec--
		}
		v = op.apply(v, p.expression(op.prec+1))
	}
	if least == precConditional && p.accept("?") {
		yes := p.expression(precConditional)
		p.expect(":")
		v = choose(v, yes, p.expression(precConditional))
	}
	p.depth--
	return v
}

func (p *parser) operand() Value {
	switch {
	case len(p.tokens) == 0:
		return p.fail()
	case p.fortran:
		return p.fortranOperand()
	}
	return p.cOperand()
}

// arguments reads up to and including the closing bracket. A Fortran keyword or section is not followed.
func (p *parser) arguments(closer string) []Value {
	var args []Value
	for !p.failed && !p.accept(closer) {
		switch {
		case p.accept(","):
		case p.fortran && p.isName(0) && p.peek(1) == "=":
			p.skip(2)
			args = append(args, Value{})
		case p.accept(":"):
			args = append(args, Value{})
		default:
			args = append(args, p.expression(precConditional))
		}
	}
	return args
}

// path reads a name with its qualifiers and members.
func (p *parser) path() string {
	n := 1
	for p.isName(n+1) && isSelector(p.peek(n), p.fortran) {
		n += 2
	}
	name := p.tokens[0].Text
	if n > 1 {
		var b strings.Builder
		for _, t := range p.tokens[:n] {
			b.WriteString(t.Text)
		}
		name = b.String()
	}
	p.skip(n)
	return name
}

func isSelector(text string, fortran bool) bool {
	if fortran {
		return text == "%"
	}
	return text == "." || text == "->" || text == "::"
}

func (p *parser) name(name string) Value {
	if p.Name == nil {
		return Needing(Unknown, name)
	}
	return p.Name(name)
}

// call returns the value of a call of a function that is not built in.
func (p *parser) call(name string, args []Value) Value {
	if p.Call != nil {
		if v, ok := p.Call(name, args); ok {
			return v
		}
	}
	if p.fortran {
		if v, ok := intrinsic(strings.ToLower(name), args); ok {
			return v
		}
	}
	v := mergeAll(Needing(Unknown, name), args)
	switch {
	case p.Preprocessor || strings.HasPrefix(name, "__") || name == "offsetof" || !p.fortran && name == strings.ToUpper(name):
		v.Kind = Unknown // a macro need not evaluate its arguments
	case strings.HasPrefix(strings.ToLower(name), "omp_"), len(args) == 0 && p.Lang == source.C:
		v.Kind = RunTime
	}
	return v
}

func mergeAll(v Value, others []Value) Value {
	for _, other := range others {
		v = inexact(v, other)
	}
	return v
}
