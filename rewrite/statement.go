package rewrite

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// InsertBefore puts a directive that takes no statement, such as a barrier, before a statement. If that is the
// unbraced body of an if, a loop or a construct, both get braces.
func InsertBefore(s *host.Stmt, d *ast.Directive) Edit {
	return Edit{func(p *planner) error { return p.insert(s, d, false) }}
}

// InsertAfter is like [InsertBefore], but puts the directive after the statement. After a directive's own
// statement means after its whole region.
func InsertAfter(s *host.Stmt, d *ast.Directive) Edit {
	return Edit{func(p *planner) error { return p.insert(s, d, true) }}
}

// Wrap makes the statements from first to last, which stand in one list, the body of a new construct. It adds
// braces or an end directive where they are needed. A directive's statement stands for its whole region.
func Wrap(first, last *host.Stmt, d *ast.Directive) Edit {
	return Edit{func(p *planner) error { return p.wrap(first, last, d) }}
}

// newLayout returns the way to write a new directive at a statement: in Fortran, that of the file's first.
func (e *editor) newLayout(s *host.Stmt) (*layout, style, string) {
	at := s.Span.Start
	l, indent := &layout{Pragma: &source.Pragma{Span: s.Span}}, e.directiveIndent(e.indent(at))
	if e.fortran == nil {
		return l, e.cStyle(source.PragmaLine, indent, at), indent
	}
	for r := range e.file.All() {
		if model, err := e.layout(r); err == nil {
			l.upper = model.upper
			return l, e.styleOf(model, indent), indent
		}
	}
	sentinel, head := "!$omp", e.file.Source.Slice(s.Head)
	if l.upper = head != strings.ToLower(head) && head == strings.ToUpper(head); l.upper {
		sentinel = strings.ToUpper(sentinel)
	}
	return l, e.fortranStyle(sentinel, indent, at), indent
}

func (p *planner) insert(s *host.Stmt, directive *ast.Directive, after bool) error {
	list, err := p.statements(s, s)
	if err != nil {
		return err
	}
	l, st, indent := p.newLayout(s)
	d, err := p.spell(l, directive)
	switch {
	case err != nil:
		return err
	case governs(d.Directive) || d.Ending() != directives.NoEnd:
		return p.errorf(s.Span.Start, "%s takes statements: use Wrap", d.Name)
	}
	if err := p.keepsLoop(s, d); err != nil {
		return err
	}
	if d.Category() == directives.Standalone {
		if err := p.brace(s); err != nil {
			return err
		}
	}
	around := list.Span()
	if after {
		p.enclose(around, insert(p.linesBefore(around.Start).Span.End, ""), p.linesAfter(around.End, d.line(st, indent)))
	} else {
		p.enclose(around, p.linesBefore(around.Start, d.line(st, indent)), insert(around.End, ""))
	}
	return nil
}

func (p *planner) wrap(first, last *host.Stmt, directive *ast.Directive) error {
	list, err := p.statements(first, last)
	if err != nil {
		return err
	}
	l, st, indent := p.newLayout(first)
	d, err := p.spell(l, directive)
	if err != nil {
		return err
	}
	if err := p.canWrap(list, d); err != nil {
		return err
	}
	around := list.Span()
	before, after := []string{d.line(st, indent)}, []string(nil)
	if end := p.endsFor(l, []spelled{d}, nil); len(end) > 0 {
		after = []string{end[0].line(st, indent)}
		if p.stopsAtBlock(d.Directive, list) {
			before = append(before, p.indent(around.Start)+inCase("continue", l.upper))
		}
	} else if p.fortran == nil && d.Association() != directives.LoopNest && !p.isOneStatement(list) {
		before, after = append(before, indent+"{"), []string{indent + "}"}
	}
	closing := insert(around.End, "")
	if after != nil {
		closing = p.linesAfter(around.End, after...)
	}
	p.enclose(around, p.linesBefore(around.Start, before...), closing)
	return nil
}

func (e *editor) canWrap(list host.Stmts, d spelled) error {
	at := list.Span().Start
	switch {
	case !governs(d.Directive) && d.Association() != directives.Delimited && !d.isMeta():
		return e.errorf(at, "%s takes no statement: use InsertBefore", d.Name)
	case d.Association() == directives.LoopNest && !isLoop(list):
		return e.errorf(at, "%s needs one loop, and this is not one", d.Name)
	case e.fortran != nil && d.Ending() == directives.OptionalEnd && !isLoop(list) && len(list) > 1:
		return e.errorf(at, "%s takes one statement", d.Name)
	}
	if depth, closesArm := e.depthOver(list.Span()); depth > 0 || closesArm {
		return e.errorf(at, "the statements do not lie in one #if arm")
	}
	if name := e.usedLater(list); name != "" && governs(d.Directive) {
		return e.errorf(at, "%s is declared here and used later, where a construct would hide it", name)
	}
	return e.keepsLoop(list[0], d)
}

// isOneStatement reports whether a pragma line can take the statements without braces.
func (e *editor) isOneStatement(list host.Stmts) bool {
	for _, s := range list[:len(list)-1] {
		if s.Kind != host.Directive || s.Pragma.Form == source.Attribute || len(e.file.RegionOf(s).Body) == 0 {
			return false
		}
	}
	last := list[len(list)-1].Kind
	return last != host.Directive && last != host.Declaration && last != host.Opaque
}

// stopsAtBlock reports whether a directive would take only the Fortran block construct that the statements start
// with, and so needs another statement before that (OpenMP 6.0, 6.3). A metadirective before it may vanish.
func (e *editor) stopsAtBlock(d *ast.Directive, list host.Stmts) bool {
	if e.fortran == nil || !governs(d) || d.Association() != directives.Block || d.Name.Has(directives.Sections) {
		return false
	}
	i := slices.IndexFunc(list, func(s *host.Stmt) bool {
		return s.Kind != host.Directive || e.file.RegionOf(s).Directive.Category() != directives.Meta
	})
	return i >= 0 && i < len(list)-1 && list[i].Kind == host.Block
}

// usedLater returns a name that the statements declare and that those after them use, or "".
func (e *editor) usedLater(list host.Stmts) string {
	declared := map[*host.Decl]bool{}
	for _, s := range list {
		for _, d := range s.Decls {
			if s.Kind == host.Declaration {
				declared[d] = true
			}
		}
	}
	if len(declared) == 0 {
		return ""
	}
	all, i := e.siblings(list[len(list)-1])
	for s := range all[i+1:].All() {
		for _, use := range s.Uses() {
			if declared[use.Decl] {
				return use.Name
			}
		}
	}
	return ""
}

// statements returns those from first to last, with all that the directives and labels among them take.
func (e *editor) statements(first, last *host.Stmt) (host.Stmts, error) {
	for _, s := range []*host.Stmt{first, last} {
		if err := e.own(s); err != nil {
			return nil, err
		}
	}
	list, from := e.siblings(first)
	_, to := e.siblings(last)
	if first.Parent != last.Parent || from < 0 || to < from || first.Kind == host.Branch {
		return nil, e.errorf(first.Span.Start, "the statements do not follow each other in one list")
	}
	end := last.Span.End
	for i := from; i < len(list) && (i <= to || list[i].Span.Start < end || list[i-1].Kind == host.Label); i++ {
		if r := e.file.RegionOf(list[i]); r != nil {
			end = max(end, r.Span().End)
		}
		to = max(to, i)
	}
	if e.madeByMacro(list, from, to) {
		return nil, e.errorf(first.Span.Start, "%w: a macro makes this statement and more", ErrMacro)
	}
	if e.fortran != nil && from > 0 && list[from-1].Kind == host.Label {
		return nil, e.errorf(first.Span.Start, "the statement has a label: start at that")
	}
	return list[from : to+1], e.standsFree(list[to])
}

// madeByMacro reports whether the statements start or end inside a macro's use.
func (e *editor) madeByMacro(list host.Stmts, from, to int) bool {
	first, parent := list[from], list[from].Parent
	return from > 0 && list[from-1].Span.End > first.Span.Start && list[from-1].Kind != first.Kind ||
		to+1 < len(list) && list[to+1].Span.Start < list[to].Span.End ||
		e.fortran == nil && parent != nil && parent.Span.Start == first.Span.Start
}

// standsFree checks that a line can follow a Fortran statement and still be inside the statement around it.
func (e *editor) standsFree(s *host.Stmt) error {
	outer := s.Parent
	if outer != nil && outer.Kind == host.Branch {
		outer = outer.Parent
	}
	switch {
	case e.fortran == nil || outer == nil || outer.Span.End > s.Span.End:
		return nil
	case outer.IsLoop():
		return e.errorf(s.Span.Start, "this statement also ends the loop around it: give that loop its own end")
	}
	return e.errorf(s.Span.Start, "this statement is part of a one-line statement: write that as a block")
}

// governor returns the region whose directive takes the statement directly, or nil.
func (e *editor) governor(s *host.Stmt) *ast.Region {
	r := e.file.Enclosing(s)
	if own := e.file.RegionOf(s); own != nil {
		r = own.Parent
	}
	if r == nil || r.Stmt.Parent != s.Parent || r.Directive.Association() == directives.Delimited && e.fortran == nil {
		return nil
	}
	return r
}

// keepsLoop checks that a new directive before s does not part a loop directive from its loop.
func (e *editor) keepsLoop(s *host.Stmt, d spelled) error {
	r := e.governor(s)
	if r != nil && r.Directive.Category() == directives.Looping && !d.Name.Last().Has(directives.LoopTransforming) {
		return e.errorf(s.Span.Start, "%s would come between %s and its loop", d.Name, r.Directive.Name)
	}
	return nil
}
