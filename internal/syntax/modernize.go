package syntax

import (
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/source"
)

// modernize says what to write instead of deprecated syntax, and gives the edits if there are any that keep
// the meaning.
func (r *reader) modernize(f ast.Feature) (advice string, edits []source.Edit) {
	switch n := f.Node.(type) {
	case *ast.Directive:
		return r.modernName(n, f.History)
	case *ast.Clause:
		return r.modernClause(n)
	case *ast.Keyword:
		return "use `primary`", []source.Edit{r.replace(n.Span, "primary")}
	case *ast.Operator: // the two have the same combiner and the same starting value
		return "use `+`", []source.Edit{{Span: n.Span, Text: "+"}}
	case *ast.OperatorDecl:
		between := source.Span{Start: n.Types[len(n.Types)-1].Span.End, End: n.Combiner.Span.Start}
		return "use the `combiner` clause", r.overSigns(between, ":", r.inCaseOf(r.slice(n.Span), ") combiner("))
	}
	return "use the newer form", nil
}

// replace writes one of OpenMP's words over another, in the same letter case.
func (r *reader) replace(span source.Span, word string) source.Edit {
	return source.Edit{Span: span, Text: r.inCaseOf(r.slice(span), word)}
}

func insert(at source.Pos, text string) source.Edit {
	return source.Edit{Span: source.Span{Start: at, End: at}, Text: text}
}

// overSigns writes text over a span that holds only some signs and blanks. If it holds more, such as a comment,
// there is no edit.
func (r *reader) overSigns(span source.Span, signs, text string) []source.Edit {
	if strings.Join(strings.Fields(r.slice(span)), "") != signs {
		return nil
	}
	return []source.Edit{{Span: span, Text: text}}
}

func (r *reader) modernName(d *ast.Directive, h directives.History) (advice string, edits []source.Edit) {
	written := r.slice(d.NameSpan)
	switch {
	case h.Deprecated == directives.V6_0:
		advice = "write " + quote(d.Name.String())
		if d.Name.Has(directives.Master) { // that fix edits the same text
			return advice, nil
		}
		return advice, []source.Edit{r.replace(d.NameSpan, d.Name.String())}
	case d.Name.Has(directives.Master):
		if i := strings.Index(strings.ToLower(written), "master"); i >= 0 && len(written) == len(strings.ToLower(written)) {
			start := d.NameSpan.Start + source.Pos(i)
			edits = append(edits, r.replace(source.Span{Start: start, End: start + source.Pos(len("master"))}, "masked"))
		}
		return "use `masked`", edits
	}
	return "use `begin declare target`", []source.Edit{insert(d.NameSpan.Start, "begin ")}
}

func (r *reader) modernClause(c *ast.Clause) (advice string, edits []source.Edit) {
	switch c.Kind {
	case directives.ClauseDefault:
		return "use `otherwise`", []source.Edit{r.replace(c.NameSpan, "otherwise")}
	case directives.ClauseTo:
		return "use `enter`", []source.Edit{r.replace(c.NameSpan, "enter")}
	case directives.ClauseDepend:
		edits = []source.Edit{r.replace(c.NameSpan, "doacross")}
		if m := c.Modifier(directives.ModDependenceType); m != nil && m.Word == "source" && !strings.Contains(r.slice(c.Span), ":") {
			edits = append(edits, insert(m.Span.End, ":"))
		}
		return "use `doacross`", edits
	case directives.ClauseLinear:
		return "write `linear(list: modifier, step(n))`", r.modernLinear(c)
	case directives.ClauseUsesAllocators:
		return "write `uses_allocators(traits(t): allocator)`, once for each allocator", r.modernAllocators(c)
	}
	for i := 1; i < len(c.Modifiers); i++ {
		gap := source.Span{Start: c.Modifiers[i-1].Span.End, End: c.Modifiers[i].Span.Start}
		if !strings.Contains(r.slice(gap), ",") {
			edits = append(edits, insert(gap.Start, ","))
		}
	}
	return "put commas between them", edits
}

// modernLinear turns "linear(val(x): 2)" into "linear(x: val, step(2))".
func (r *reader) modernLinear(c *ast.Clause) []source.Edit {
	m, name := c.Modifiers[0], r.slice(c.NameSpan)
	word := r.inCaseOf(name, m.Word)
	opening := r.overSigns(source.Span{Start: m.Span.End, End: c.Args[0].Extent().Start}, "(", "")
	end := c.Args[len(c.Args)-1].Extent().End
	var closing []source.Edit
	switch step := c.Modifier(directives.ModLinearStep); {
	case len(c.Modifiers) == 1:
		closing = r.overSigns(source.Span{Start: end, End: c.Span.End}, "))", ": "+word+")")
	case step != nil && len(c.Modifiers) == 2:
		closing = r.overSigns(source.Span{Start: end, End: step.Span.Start}, "):", ": "+word+r.inCaseOf(name, ", step("))
		if closing != nil {
			closing = append(closing, insert(step.Span.End, ")"))
		}
	}
	if opening == nil || closing == nil {
		return nil
	}
	opening[0].Span.Start = m.Span.Start
	return append(opening, closing...)
}

// modernAllocators turns "uses_allocators(a(t), b)" into "uses_allocators(traits(t): a) uses_allocators(b)".
func (r *reader) modernAllocators(c *ast.Clause) (edits []source.Edit) {
	name := r.slice(c.NameSpan)
	for i, arg := range c.Args {
		a, ok := arg.(*ast.Allocator)
		if !ok {
			return nil
		}
		if i > 0 {
			comma := r.overSigns(source.Span{Start: c.Args[i-1].Extent().End, End: a.Span.Start}, ",", ") "+r.inCaseOf(name, c.Kind.String())+"(")
			if comma == nil {
				return nil
			}
			edits = append(edits, comma...)
		}
		if a.Traits != nil {
			edits = append(edits, source.Edit{Span: a.Handle.Span, Text: r.inCaseOf(name, "traits")}, insert(a.Span.End, ": "+a.Handle.Name))
		}
	}
	return edits
}
