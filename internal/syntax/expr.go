package syntax

import (
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/spacing"
	"github.com/ompfront/ompfront/source"
)

// expr reads an expression.
func (r *reader) expr(ts run) ast.Node { return r.checked(ts, false) }

// statement reads an expression that may also be an assignment or, in C, several with commas between them.
func (r *reader) statement(ts run) ast.Node { return r.checked(ts, true) }

func (r *reader) checked(ts run, statement bool) ast.Node {
	if wanted, at := r.fault(ts, statement); wanted != "" {
		return r.bad(ts, wanted, at)
	}
	return r.exprNode(ts)
}

// typedExpr reads an expression for a field that can hold no other node. It is nil after an error.
func (r *reader) typedExpr(ts run) *ast.Expr {
	if wanted, at := r.fault(ts, false); wanted != "" && !r.spliceable(at) {
		r.expected(wanted, at)
		return nil
	}
	return r.exprNode(ts)
}

// fault returns what is wanted at the first place where the run is not an expression, or "" if it is one.
func (r *reader) fault(ts run, statement bool) (wanted string, at run) {
	if len(ts) == 1 && (ts[0].Kind == source.Ident || ts[0].Kind == source.Number) {
		return "", nil
	}
	f := form{all: ts, cpp: r.lang == source.CPP}
	if r.fortran {
		f.fortranExpr()
		if statement && (f.accept("=") || f.accept("=>")) {
			f.fortranExpr()
		}
	} else {
		for f.cExpr(); statement && f.accept(","); {
			f.cExpr()
		}
	}
	if len(f.rest()) > 0 {
		f.fail("an operator")
	}
	if f.wanted == "" {
		return "", nil
	}
	return strings.Clone(f.wanted), ts[f.at:] // the copy keeps f, and so the tokens, on the stack
}

// form checks the form of an expression. It knows no names, so it takes all that some meaning of them allows.
// After the first fault no tokens are left, which ends every loop.
type form struct {
	all    run
	next   int // an index, since a run stored through a pointer would move the caller's tokens to the heap
	cpp    bool
	wanted string
	at     int
}

func (f *form) rest() run { return f.all[f.next:] }

func (f *form) moveTo(rest run) { f.next = len(f.all) - len(rest) }

func (f *form) fail(wanted string) {
	if f.wanted == "" {
		f.wanted, f.at, f.next = wanted, f.next, len(f.all)
	}
}

func (f *form) advance() { f.next++ }

func (f *form) skipGroup() {
	_, rest := f.rest().group()
	f.moveTo(rest)
}

func (f *form) accept(text string) bool {
	found := f.rest().startsWith(text)
	if found {
		f.advance()
	}
	return found
}

func (f *form) closeWith(bracket string) {
	if !f.accept(bracket) {
		f.fail("an operator or " + quote(bracket))
	}
}

func (f *form) name() {
	if f.rest().startsWithName() {
		f.advance()
	} else {
		f.fail("a name")
	}
}

func isDottedOperator(t *source.Token) bool { return spacing.IsDotted(*t) && !spacing.IsLogical(*t) }

func (f *form) fortranExpr() {
	for f.fortranOperand(); len(f.rest()) > 0; f.fortranOperand() {
		switch f.rest()[0].Text {
		case "+", "-", "*", "/", "**", "//", "==", "/=", "<", "<=", ">", ">=":
		default:
			if !isDottedOperator(&f.rest()[0]) {
				return
			}
		}
		f.advance()
	}
}

func (f *form) fortranOperand() {
	for len(f.rest()) > 0 && (f.rest()[0].Text == "+" || f.rest()[0].Text == "-" || isDottedOperator(&f.rest()[0])) {
		f.advance()
	}
	switch {
	case len(f.rest()) == 0:
		f.fail("an expression")
	case f.rest()[0].Text == "[", f.rest()[0].Text == "(" && f.rest()[1:].startsWith("/"): // an array constructor
		f.skipGroup()
	case f.accept("("):
		f.fortranArguments()
	case f.rest()[0].Kind == source.Punct && !spacing.IsLogical(f.rest()[0]), f.rest()[0].Kind == source.Invalid:
		f.fail("an expression")
	default:
		f.advance()
	}
	for len(f.rest()) > 0 {
		switch t := &f.rest()[0]; {
		case f.accept("%"):
			f.name()
		case t.Text == "[":
			f.skipGroup()
		case t.Text == "(" && f.rest()[1:].startsWith(")"):
			f.skipGroup()
		case f.accept("("):
			f.fortranArguments()
		case t.Flags&source.Spaced == 0 && (t.Kind == source.String || t.Text[0] == '_'): // z'ff', .true._k
			f.advance()
		default:
			return
		}
	}
}

// fortranArguments checks what follows a "(": expressions, sections, keywords and conditionals.
func (f *form) fortranArguments() {
	for afterColon := false; ; {
		colon := f.rest().startsWith(":") || f.rest().startsWith("::")
		ends := f.rest().startsWith(",") || f.rest().startsWith(")")
		if !colon && (!afterColon || !ends) && !f.accept("*") {
			f.fortranExpr()
		}
		afterColon = f.accept(":") || f.accept("::")
		if !afterColon && !f.accept(",") && !f.accept("=") && !f.accept("?") {
			f.closeWith(")")
			return
		}
	}
}
