package syntax

import (
	"github.com/ompfront/ompfront/internal/cxx"
	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

func (f *form) cExpr() {
	conditions := 0
	for f.cOperand(); len(f.rest()) > 0; f.cOperand() {
		switch text := f.rest()[0].Text; {
		case text == "?" && f.rest()[1:].startsWith(":"): // GNU's a ?: b
			f.advance()
		case text == "?":
			conditions++
		case text == ":" && conditions > 0:
			conditions--
		case text == "," && conditions > 0, isCBinary(text):
		default:
			if conditions > 0 {
				f.fail("`:`")
			}
			return
		}
		f.advance()
	}
	if conditions > 0 {
		f.fail("`:`")
	}
}

func isCBinary(text string) bool {
	switch text {
	case "+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "<=>", "&&", "||", "&", "|", "^", "<<", ">>", ".*", "->*",
		"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=",
		"and", "or", "xor", "bitand", "bitor", "not_eq", "and_eq", "or_eq", "xor_eq":
		return true
	}
	return false
}

func isTypeWord(text string) bool {
	switch text {
	case "const", "volatile", "restrict", "__restrict", "__restrict__", "signed", "unsigned", "short", "long", "char", "int",
		"float", "double", "_Complex", "_Atomic", "struct", "union", "enum", "class", "typename":
		return true
	}
	return false
}

// startsOperand reports whether the run starts with a token that cannot follow an operand.
func startsOperand(ts run) bool {
	if len(ts) == 0 {
		return false
	}
	switch t := &ts[0]; t.Text {
	case "!", "~":
		return true
	case "++", "--":
		return ts[1:].startsWithName()
	default:
		return t.Kind != source.Punct && !isCBinary(t.Text)
	}
}

// prefix steps over a unary operator or a cast.
func (f *form) prefix() bool {
	if len(f.rest()) == 0 {
		return false
	}
	switch text := f.rest()[0].Text; text {
	case "+", "-", "!", "~", "*", "&", "++", "--", "::":
	case "(":
		return f.cast()
	case "sizeof", "alignof", "not", "compl", "new", "delete", "throw", "co_await", "template", "__extension__", "__real__", "__imag__":
		if !startsOperand(f.rest()[1:]) { // else it reads well as a name, which in C it may be
			return false
		}
	default:
		if !isTypeWord(text) || !f.rest()[1:].startsWithName() {
			return false
		}
	}
	f.advance()
	return true
}

func (f *form) cast() bool {
	if isShape(f.rest()) {
		f.skipGroup()
		return true
	}
	after, certain := skipType(f.rest()[1:])
	if len(after) == len(f.rest())-1 || !after.startsWith(")") || !certain && !startsOperand(after[1:]) {
		return false
	}
	f.moveTo(after[1:])
	return true
}

// skipType steps over what can be a type's name, and reports whether that cannot be an expression.
func skipType(ts run) (rest run, certain bool) {
	if !ts.startsWithName() && !ts.startsWith("::") {
		return ts, false
	}
	named, pointer := false, false
	for rest = ts; len(rest) > 0; {
		switch t := &rest[0]; {
		case isTypeWord(t.Text):
			rest, certain = rest[1:], true
		case t.Kind == source.Ident && !named && !pointer:
			rest, named = ts[cxx.TypeArgumentsEnd(ts, len(ts)-len(rest)+1):], true
			if rest.startsWith("(") && (t.Text == "decltype" || t.Text == "typeof" || t.Text == "__typeof__") {
				_, rest = rest.group()
			}
		case t.Text == "::":
			rest, named = rest[1:], false
		case t.Text == "*", t.Text == "&", t.Text == "&&":
			rest, pointer = rest[1:], true
		case t.Text == "(" && len(rest) > 2 && rest[1].Text == "*" && rest[2].Text == ")":
			rest, certain = rest[3:], true
		case (certain || pointer) && t.Text == "[", certain && t.Text == "(":
			_, rest = rest.group()
		default:
			return rest, certain || pointer
		}
	}
	return rest, certain || pointer
}

func (f *form) cOperand() {
	for f.prefix() {
	}
	switch {
	case len(f.rest()) == 0:
		f.fail("an expression")
	case f.rest()[0].Text == "{":
		f.skipGroup()
	case f.rest()[0].Text == "[" && f.cpp:
		f.lambda()
	case f.accept("("):
		for f.cExpr(); f.accept(","); {
			f.cExpr()
		}
		f.closeWith(")")
	case f.rest()[0].Kind == source.Ident:
		f.cName()
	case f.rest()[0].Kind == source.Punct && f.rest()[0].Text != "...", f.rest()[0].Kind == source.Invalid:
		f.fail("an expression")
	default:
		f.advance()
	}
	for f.postfix() {
	}
}

func (f *form) lambda() {
	for len(f.rest()) > 0 && !f.rest().startsWith("{") && nesting(&f.rest()[0]) >= 0 {
		f.skipGroup()
	}
	if f.rest().startsWith("{") {
		f.skipGroup()
	} else {
		f.fail("a lambda's body")
	}
}

func (f *form) cName() {
	if f.name(); f.cpp && f.wanted == "" {
		f.next = cxx.TemplateEnd(f.all, operatorEnd(f.all, f.next))
	}
}

func (f *form) postfix() bool {
	if len(f.rest()) == 0 {
		return false
	}
	previous := &f.all[f.next-1]
	switch t := &f.rest()[0]; {
	case t.Text == "(" && previous.Kind == source.Ident && (scan.InCapitals(previous.Text) || previous.Text[0] == '_'),
		t.Text == "{" && previous.Kind != source.Number:
		f.skipGroup() // a macro's arguments can be any text
	case f.accept("("):
		f.cArguments(")")
	case f.accept("["):
		f.cArguments("]")
	case t.Text == ".", t.Text == "->", t.Text == "::" && f.cpp && f.rest()[1:].startsWithName():
		f.advance()
		if f.rest().startsWith("~") || f.rest().startsWith("template") && f.rest()[1:].startsWithName() {
			f.advance()
		}
		f.cName()
	case t.Text == "++", t.Text == "--", t.Text == "...",
		t.Kind == source.String && (previous.Kind != source.Punct && previous.Kind != source.Number || previous.Text == ")"),
		t.Kind == source.Ident && previous.Kind == source.String && !isCBinary(t.Text):
		f.advance()
	default:
		return false
	}
	return true
}

// cArguments checks a call's arguments, which may be types, or a subscript, which may be a section.
func (f *form) cArguments(bracket string) {
	section := bracket == "]"
	colon := func() bool { return section && (f.accept(":") || f.accept("::")) }
	if !section && f.accept(bracket) {
		return
	}
	for {
		open := false
		for colon() {
			open = true
		}
		if after, certain := skipType(f.rest()); !section && certain && (after.startsWith(",") || after.startsWith(")")) {
			f.moveTo(after)
		} else if !open || !f.rest().startsWith(bracket) {
			f.cExpr()
		}
		if !f.accept(",") && (!section || !f.rest().startsWith(":") && !f.rest().startsWith("::")) {
			f.closeWith(bracket)
			return
		}
	}
}
