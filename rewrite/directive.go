package rewrite

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// Replace puts another directive in the place of a region's own, in the same spelling. Clauses that it takes
// over from the old one keep their macros. An end directive is renamed, added or removed to suit.
func Replace(r *ast.Region, with *ast.Directive) Edit {
	return onDirective(r, func(p *planner, d *directiveEdits) error { return p.replace(d, with) })
}

// Delete removes a region's directive and its end directives. Their comments and the statements stay.
func Delete(r *ast.Region) Edit {
	return onDirective(r, func(p *planner, d *directiveEdits) error { return p.replace(d) })
}

// spelled is a directive with the words to write for it.
type spelled struct {
	*ast.Directive
	words []word
	late  []*ast.Clause // clauses that are written on its end directive, and not among the words
}

func (s spelled) isMeta() bool { return s.Category() == directives.Meta }

// governs reports whether a directive takes the statement after it.
func governs(d *ast.Directive) bool {
	if d == nil {
		return false
	}
	a := d.Association()
	return a == directives.Block || a == directives.LoopNest || a == directives.LoopSequence
}

// spell returns the words of a directive that is to stand where l does.
func (e *editor) spell(l *layout, d *ast.Directive) (spelled, error) {
	if d == nil || d.Broken {
		return spelled{}, e.errorf(l.Span.Start, "the new directive is nil or has errors")
	}
	own := *d
	own.Lang = e.lang
	if name := directives.NameOf(e.lang, d.Name.Leaves()...); d.Name.IsEnd() {
		own.Name = name.End()
	} else {
		own.Name = name
	}
	words, err := e.printed(&ast.Directive{Name: own.Name, Args: d.Args}, l.upper)
	if err != nil {
		return spelled{}, e.errorf(l.Span.Start, "%w: %q", err, d)
	}
	clauses, err := e.clauseWords(l, d.Clauses)
	if d.Name.Is(directives.Flush) && len(d.Args) > 0 && len(clauses) > 0 { // compilers want the list last
		return spelled{Directive: &own, words: slices.Concat(words[:1], clauses, starting(words[1:], startsClause))}, err
	}
	return spelled{Directive: &own, words: append(words, clauses...)}, err
}

// line returns a directive as whole lines with the given indentation.
func (s spelled) line(st style, indent string) string {
	return indent + st.spell(len(indent), s.words, s.isMeta())
}

// claim marks a directive as changed in whole.
func (p *planner) claim(d *directiveEdits) error {
	if d.whole {
		return p.overlap(d.Span, d.Span)
	}
	d.whole = true
	return nil
}

// replace puts a nest of directives, or none, in the place of one.
func (p *planner) replace(d *directiveEdits, nest ...*ast.Directive) error {
	r := d.region
	if err := p.claim(d); err != nil {
		return err
	}
	var with []spelled
	for _, directive := range nest {
		s, err := p.spell(d.layout, directive)
		if err != nil {
			return err
		}
		with = append(with, s)
	}
	if len(with) > 0 {
		if err := p.suits(r, with[len(with)-1]); err != nil {
			return err
		}
	}
	edits, err := p.respell(d.layout, with)
	if err != nil {
		return err
	}
	p.add(edits...)
	standalone := len(with) > 0 && with[0].Category() == directives.Standalone
	p.add(p.emptyStatements(r, len(with) == 0, standalone)...)
	if standalone {
		if err := p.brace(r.Stmt); err != nil {
			return err
		}
	}
	return p.replaceEnds(d, with)
}

// suits checks that a directive can take a region's statements.
func (e *editor) suits(r *ast.Region, d spelled) error {
	switch at := r.Stmt.Span.Start; {
	case d.Name.IsEnd() != r.Directive.Name.IsEnd():
		return e.errorf(at, "%s cannot stand for %s: replace the opening directive, and its end follows", d.Name, r.Directive.Name)
	case d.Name.First() == r.Directive.Name.First() && d.Association() == r.Directive.Association():
	case len(r.Body) == 0 && (governs(d.Directive) || d.Ending() == directives.RequiredEnd && len(r.Ends) == 0):
		return e.errorf(at, "%s needs a statement, and %s has none: use Wrap", d.Name, r.Directive.Name)
	case d.Association() == directives.LoopNest && !isLoop(r.Body):
		return e.errorf(at, "%s needs a loop, and the statement of %s is not one", d.Name, r.Directive.Name)
	case e.fortran == nil && len(r.Ends) > 0 && governs(d.Directive):
		return e.errorf(at, "%s takes one statement, and has no end directive in %s", d.Name, e.lang)
	}
	return nil
}

// isLoop reports whether the statements are one loop, apart from directives and labels.
func isLoop(body host.Stmts) bool {
	loop := body.First()
	return loop != nil && (loop.IsLoop() || loop.Kind == host.Opaque) && !slices.ContainsFunc(body, func(s *host.Stmt) bool {
		return s.Span.Start >= loop.Span.End && s.Kind != host.Directive && !s.Cond.Excludes(loop.Cond)
	})
}

// emptyStatements returns the ";" that C needs once a region's directive is gone or standalone: for a label
// before it, and for an attribute to stand on. Fortran may need a "continue" instead; see [editor.stopsAtBlock].
func (e *editor) emptyStatements(r *ast.Region, gone, standalone bool) []source.Edit {
	var edits []source.Edit
	list, i := e.siblings(r.Stmt)
	if e.fortran == nil && i > 0 && list[i-1].Kind == host.Label && (standalone || gone && i == len(list)-1) && e.unbraced(r.Stmt) == nil {
		edits = append(edits, insert(list[i-1].Span.End, ";"))
	}
	if first := r.Body.First(); standalone && r.Stmt.Pragma.Form == source.Attribute && first != nil && first.Kind != host.Empty {
		edits = append(edits, insert(r.Stmt.Span.End, ";"))
	}
	if gone && i > 0 && list[i-1].Kind == host.Directive {
		outer := e.file.RegionOf(list[i-1])
		if len(outer.Body) > 1 && outer.Directive.Category() != directives.Meta && e.stopsAtBlock(outer.Directive, outer.Body[1:]) {
			edits = append(edits, e.linesAfter(outer.Stmt.Span.End, e.indent(outer.Body.First().Span.Start)+"continue"))
		}
	}
	return edits
}

// respell writes directives, or none, in the place of one. Comments inside it move to the lines before.
func (e *editor) respell(l *layout, with []spelled) ([]source.Edit, error) {
	if len(l.foreign) > 0 {
		return nil, e.errorf(l.foreign[0].Start, "a preprocessor line runs through the directive")
	}
	indent := e.directiveIndent(e.indent(l.Span.Start))
	changed := l.inner()
	if len(with) == 0 {
		changed = l.Span
	}
	var edits []source.Edit
	if lines := e.commentLines(l, changed, indent); len(lines) > 0 {
		edits = append(edits, insert(e.line(l.Span.Start).Start, strings.Join(lines, e.newline(l.Span.Start))+e.newline(l.Span.Start)))
	}
	st := e.styleOf(l, indent)
	switch {
	case len(with) == 0 && e.sharesBrackets(l):
		edit, err := e.eraseAttribute(l)
		return append(edits, edit), err
	case len(with) == 0:
		return append(edits, e.erase(l.Span)), nil
	case len(with) > 1 && l.Form == source.Attribute:
		return append(edits, e.sequence(l, with)), nil
	}
	edits = append(edits, e.fit(st, []splice{{changed, with[0].words, with[0].isMeta()}}, changed.End)...)
	if len(with) > 1 {
		var lines []string
		for _, d := range with[1:] {
			lines = append(lines, d.line(st, indent))
		}
		edits = append(edits, e.linesAfter(l.Span.End, lines...))
	}
	return edits, nil
}

// sequence writes several directives as attributes, where only omp::sequence fixes their order.
func (e *editor) sequence(l *layout, with []spelled) source.Edit {
	st := style{open: "directive(", close: ")", width: unbounded}
	var parts []string
	for _, d := range with {
		parts = append(parts, st.spell(0, d.words, false))
	}
	text := "sequence(" + strings.Join(parts, ", ") + ")"
	switch {
	case !e.sharesBrackets(l):
		text = "[[omp::" + text + "]]"
	case strings.HasPrefix(e.text[l.Span.Start:], "omp"):
		text = "omp::" + text
	}
	return source.Edit{Span: l.Span, Text: text}
}

// eraseAttribute deletes a directive from a list of attributes, with one comma.
func (e *editor) eraseAttribute(l *layout) (source.Edit, error) {
	const space = " \t\r\n"
	s := l.Span
	if strings.HasSuffix(e.text[:s.Start], "omp::") {
		s.Start -= source.Pos(len("omp::"))
	}
	before, after := e.skipBack(s.Start, space), e.skip(s.End, space)
	switch {
	case strings.HasPrefix(e.text[after:], ","):
		s.End = e.skip(after+1, space)
	case strings.HasSuffix(e.text[:before], ","):
		s.Start = before - 1
	case strings.HasSuffix(e.text[:before], "("):
		return source.Edit{}, e.errorf(s.Start, "the directive is all that its omp::sequence holds, and that may not be empty")
	}
	return source.Edit{Span: s}, nil
}

// endsFor returns the end directives of a nest, innermost first. They take over the clauses of old, which is
// the end directive that stands there now, or nil.
func (e *editor) endsFor(l *layout, nest []spelled, old *ast.Directive) []spelled {
	var clauses []*ast.Clause
	if old != nil {
		clauses = slices.Clone(old.Clauses)
	}
	var ends []spelled
	for i, d := range nest {
		end := &ast.Directive{Name: d.Name.End(), Clauses: slices.Clone(d.late)}
		if d.Name.Is(directives.Critical) {
			end.Args = d.Args
		}
		clauses = slices.DeleteFunc(clauses, func(c *ast.Clause) bool {
			takes := (d.Name.First().Allows(c.Kind) || d.isMeta()) && !d.Has(c.Kind)
			if takes {
				end.Clauses = append(end.Clauses, c)
			}
			return takes
		})
		wanted := len(end.Clauses) > 0 || old != nil && i == len(nest)-1
		if ending := d.Ending(); ending == directives.RequiredEnd || ending == directives.OptionalEnd && wanted {
			// The parts are those of directives that were spelled already.
			s, _ := e.spell(l, end)
			ends = append(ends, s)
		}
	}
	slices.Reverse(ends)
	return ends
}

func (p *planner) replaceEnds(d *directiveEdits, nest []spelled) error {
	r := d.region
	if len(r.Ends) == 0 {
		ends := p.endsFor(d.layout, nest, nil)
		if len(ends) == 0 || len(nest) == 1 && nest[0].Name == r.Directive.Name && nest[0].Ending() == r.Directive.Ending() {
			return nil
		}
		edit, err := p.addEnds(r, d.layout, ends)
		p.changes = append(p.changes, change{Edit: edit, side: closing, around: r.Span()})
		return err
	}
	for _, end := range r.Ends {
		old, err := p.directive(end)
		if err != nil {
			return err
		}
		kept := end.Directive
		if d.dropsEndClauses {
			kept = &ast.Directive{Name: kept.Name}
		}
		ends := p.endsFor(old.layout, nest, kept)
		if len(ends) == 1 && ends[0].String() == end.Directive.String() {
			continue
		}
		if !end.Stmt.Cond.Implies(r.Stmt.Cond) {
			return p.errorf(old.Span.Start, "this end directive also closes the directive of another #if arm")
		}
		edits, err := p.respell(old.layout, ends)
		if err == nil {
			err = p.claim(old)
		}
		if err != nil {
			return err
		}
		p.add(edits...)
	}
	return nil
}

// addEnds writes end directives after the statements of a region that has none.
func (e *editor) addEnds(r *ast.Region, l *layout, ends []spelled) (source.Edit, error) {
	indent := e.directiveIndent(e.indent(l.Span.Start))
	var lines []string
	for _, end := range ends {
		lines = append(lines, end.line(e.styleOf(l, indent), indent))
	}
	return e.afterBody(r, lines)
}

// afterBody puts lines after a region's statements, under the #if condition of its directive.
func (e *editor) afterBody(r *ast.Region, lines []string) (source.Edit, error) {
	if len(r.Body) == 0 {
		return source.Edit{}, e.errorf(r.Stmt.Span.Start, "it needs an end directive, and has no statement to put that after")
	}
	last := r.Body[len(r.Body)-1]
	if err := e.standsFree(last); err != nil {
		return source.Edit{}, err
	}
	end, closesArm := e.balance(r.Stmt.Span.End, last)
	if !closesArm {
		return e.linesAfter(end, lines...), nil
	}
	lines, err := e.underArmsOf(r.Stmt.Span.Start, end, lines)
	return e.linesAfter(end, lines...), err
}
