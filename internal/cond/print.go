package cond

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// maxPrinted bounds the parts that are printed: shared parts can make the text exponentially long.
const maxPrinted = 64

// Elided stands for a part of a condition that is too large to follow or to print.
const Elided = "..."

// String returns e as the expression of an #if, or "" for nil. In a very long one, "..." stands for parts.
func String(e *Expr) string {
	if e == nil {
		return ""
	}
	var p printer
	return p.print(e, false).text
}

// phrase is a printed expression, and how tightly it binds.
type phrase struct {
	text  string
	binds binding
}

type binding uint8

const (
	bindsLoosely binding = iota // as "?:" does
	bindsAsOr
	bindsAsAnd
	bindsAsComparison
	bindsAsOperand
)

func (p phrase) at(level binding) string {
	if p.binds < level {
		return "(" + p.text + ")"
	}
	return p.text
}

func (p phrase) negatedIf(negated bool) phrase {
	if !negated {
		return p
	}
	if rest, ok := strings.CutPrefix(p.text, "!"); ok && p.binds == bindsAsOperand {
		return phrase{rest, bindsAsOperand}
	}
	return phrase{"!" + p.at(bindsAsOperand), bindsAsOperand}
}

type printer struct{ parts int }

func (p *printer) print(e *Expr, negated bool) phrase {
	if p.parts++; p.parts > maxPrinted {
		return phrase{Elided, bindsAsOperand}
	}
	switch e.op {
	case opFalse:
		return phrase{"0", bindsAsOperand}
	case opNot:
		return p.print(e.x, !negated)
	case opOr:
		text := p.print(e.x, false).at(bindsAsOr) + " || " + p.print(e.y, false).at(bindsAsOr)
		return phrase{text, bindsAsOr}.negatedIf(negated)
	case opAnd, opArm:
		if e.x == nil && e.prev == nil {
			return p.print(e.y, negated)
		}
		return p.conjunction(e).negatedIf(negated)
	case opDefined:
		return phrase{"defined(" + e.text + ")", bindsAsOperand}.negatedIf(negated)
	case opOpaque:
		return written(e.text).negatedIf(negated)
	}
	if e.op == opEqual && e.bound == 0 {
		return phrase{e.text, bindsAsOperand}.negatedIf(!negated)
	}
	c := comparisons[slices.IndexFunc(comparisons[:], func(c comparison) bool {
		return c.op == e.op && c.offset == e.offset && c.negated == negated
	})]
	return phrase{e.text + " " + c.operator + " " + strconv.FormatInt(e.bound-int64(e.offset), 10), bindsAsComparison}
}

func (p *printer) conjunction(e *Expr) phrase {
	var parts []phrase // from last to first
	if e.y != nil {
		parts = append(parts, p.print(e.y, false))
	}
	for arm := e.prev; arm != nil && p.parts <= maxPrinted; arm = arm.prev {
		parts = append(parts, p.print(arm.y, true))
	}
	if e.x != nil {
		parts = append(parts, p.print(e.x, false))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	texts := make([]string, 0, len(parts))
	for _, part := range slices.Backward(parts) {
		texts = append(texts, part.at(bindsAsAnd))
	}
	return phrase{strings.Join(texts, " && "), bindsAsAnd}
}

// written finds how tightly the text of an opaque atom binds.
func written(text string) phrase {
	tokens := scan.Tokens(nil, text, 0, source.CPP)
	p := phrase{spell(tokens), bindsAsOperand}
	switch loosestOperator(tokens) {
	case "?":
		p.binds = bindsLoosely
	case "||":
		p.binds = bindsAsOr
	case "&&":
		p.binds = bindsAsAnd
	default:
		for i := range outside(tokens) {
			if t := tokens[i]; t.Kind == source.Punct && t.Text != "(" && (t.Text != "!" || i > 0) {
				p.binds = bindsAsComparison
			}
		}
	}
	return p
}

// spell joins tokens with the same spacing however they were laid out.
func spell(tokens []source.Token) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 {
			before := tokens[i-1]
			tight := before.Text == "(" || before.Text == "!" || t.Text == ")" || t.Text == "," ||
				t.Text == "(" && before.Kind == source.Ident
			if !tight {
				b.WriteByte(' ')
			}
		}
		b.WriteString(t.Text)
	}
	return b.String()
}
