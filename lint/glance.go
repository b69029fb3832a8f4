package lint

import (
	"sort"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// glance looks in the text of a few C statements for the first one that names a variable. That is mostly an
// assignment to it, and then no rule needs to read the uses.
type glance struct {
	file    *source.File
	name    string
	element bool       // a store to an element counts as an assignment
	from    source.Pos // earlier statements are left out
	cond    *host.Cond // a statement under another may not be compiled
	left    int        // how many more statements are worth a look
	nested  bool       // a directive was passed, which may make a loop's counter its own
	mayRead bool
}

// mayReadFirst reports whether the statements from a place on may read a variable before they assign to it.
func mayReadFirst(site Site, list host.Stmts, from source.Pos, name string, element bool) bool {
	const farthest = 32
	g := glance{file: site.Region.Stmt.Scope.File.Source, name: name, element: element, from: from, cond: site.Region.Stmt.Cond, left: farthest}
	return site.fortran() || name == "" || g.finds(list) && g.mayRead
}

// finds reports whether the answer is in the statements.
func (g *glance) finds(list host.Stmts) bool {
	for _, stmt := range list[sort.Search(len(list), func(i int) bool { return list[i].Span.End > g.from }):] {
		if stmt.Span.Start >= g.from && g.settles(stmt) || g.finds(stmt.Body) {
			return true
		}
	}
	return false
}

func (g *glance) settles(stmt *host.Stmt) bool {
	text := g.file.Slice(stmt.Head)
	if stmt.Kind == host.Directive {
		text, g.nested = g.file.Slice(stmt.Span), true
	}
	g.left--
	g.mayRead = g.left < 0 || stmt.Kind == host.Opaque || !stmt.Verbatim() || stmt.Pragma != nil && len(stmt.Pragma.Macros) > 0
	if g.mayRead || !hasName(text, g.name) {
		return g.mayRead
	}
	if stmt.Kind == host.For && !g.nested {
		_, text, _ = strings.Cut(text, "(")
		text, _, _ = strings.Cut(text, ";")
	} else if stmt.Kind != host.Simple {
		text = ""
	}
	g.mayRead = stmt.Cond != g.cond || !g.isAssignment(text)
	return true
}

// isAssignment reports whether a text assigns to the variable, and names it only once.
func (g *glance) isAssignment(text string) bool {
	name, rest := cutName(strings.TrimLeft(text, " "))
	target, value, assigns := strings.Cut(rest, "=")
	target = strings.TrimSpace(target)
	isElement := strings.HasPrefix(target, "[") && strings.HasSuffix(target, "]")
	return name == g.name && assigns && !strings.HasPrefix(value, "=") && (target == "" || g.element && isElement) && !hasName(rest, name)
}

// hasName reports whether a text has a name, and not only as a part of another.
func hasName(text, name string) bool {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], name)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(name); (at == 0 || !isNameByte(text[at-1])) && (end == len(text) || !isNameByte(text[end])) {
			return true
		}
	}
}
