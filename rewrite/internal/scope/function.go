package scope

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// function is what all the statements of a function do with its variables.
type function struct {
	escapes map[*host.Decl]bool
	lastUse map[*host.Decl]source.Pos
	// sources holds, for each pointer of C, the variables in the values that it is given. Nil stands for any other value
	// but new memory.
	sources map[*host.Decl][]*host.Decl
	// differences holds the variables that are given a difference, and so may well be negative.
	differences map[string]bool
	isClear     bool // it has no goto, no unknown macro and no inner function, so its text shows the order of uses
}

func (f *File) function(fn *host.Func) *function {
	if known := f.functions[fn]; known != nil {
		return known
	}
	facts := &function{
		escapes: map[*host.Decl]bool{}, lastUse: map[*host.Decl]source.Pos{}, sources: map[*host.Decl][]*host.Decl{},
		differences: map[string]bool{}, isClear: true,
	}
	if fn == nil {
		facts.isClear = false
		return facts
	}
	note := func(d *host.Decl, s *host.Stmt, escapes bool) {
		facts.escapes[d], facts.lastUse[d] = facts.escapes[d] || escapes, max(facts.lastUse[d], s.Span.Start)
	}
	for s := range fn.Stmt.Body.All() {
		hasMacro := slices.ContainsFunc(s.Tokens(), func(t source.Token) bool { return f.isMacro(s, t) && !f.isNumberMacro(t.Text) })
		isStatementFunction := f.lang.IsFortran() && s.Kind == host.Declaration && s.Keyword() == ""
		hidesUses := hasMacro || isStatementFunction || s.Kind == host.Opaque || s.Kind == host.Function
		if facts.noteValues(s); hidesUses || s.Kind == host.Goto || len(s.Targets()) > 0 {
			facts.isClear = false
		}
		for _, use := range f.sharing.Uses(s) {
			for _, d := range f.meanings(s, use, s.Cond) {
				note(d, s, use.Access&host.Escape != 0)
			}
		}
		if s.Kind == host.Directive {
			for _, t := range s.Pragma.Tokens {
				if t.Kind == source.Ident {
					note(lookup(s, t.Text), s, false)
				}
			}
		}
	}
	f.functions[fn] = facts
	return facts
}

// isAutomatic reports whether a variable is storage of the construct's own function, and ends with that.
func (c *Construct) isAutomatic(d *host.Decl) bool {
	fn := c.Region.Func()
	return fn != nil && d.Kind == host.Variable && d.Scope.Func == fn &&
		!d.Has(host.Static|host.Reference|host.Pointer|host.Equivalence|host.InNamelist|host.Volatile)
}

// isDeadAfter reports whether nothing can read a variable once the construct has ended.
func (c *Construct) isDeadAfter(d *host.Decl) bool {
	fn := c.Region.Func()
	if !c.isAutomatic(d) || c.isExposed(d) || !isArithmetic(d.Type) || c.Region.Parent != nil || c.isResult(d) {
		return false
	}
	for s := c.Region.Stmt; s != nil; s = s.Parent {
		if s.IsLoop() || s.Kind == host.Construct {
			return false
		}
	}
	facts := c.function(fn)
	return facts.isClear && facts.lastUse[d] < c.Region.Span().End && !c.text.MacrosMayChange(fn.Stmt.Span)
}

// isResult reports whether a Fortran function or one of its entries may return a variable.
func (c *Construct) isResult(d *host.Decl) bool {
	fn := c.Region.Func()
	isNamed := func(t source.Token) bool { return c.lang.SameName(t.Text, d.Name) }
	return c.lang.IsFortran() && (slices.ContainsFunc(fn.Stmt.Tokens(), isNamed) ||
		slices.ContainsFunc(fn.Stmt.Body, func(s *host.Stmt) bool { return s.Keyword() == "entry" }))
}

// noteValues notes the values that a statement gives to variables.
func (facts *function) noteValues(s *host.Stmt) {
	s.Expr().Inspect(func(e *host.Expr) bool {
		target, value := s.DeclOf(e), e.X
		if e.Is(host.AssignExpr) {
			target, value = s.DeclOf(e.X.Unparen()), e.Y
		} else if !e.Is(host.DeclExpr) {
			return true
		}
		if isDifference := func(e *host.Expr) bool { return e.Op == "-" || e.Op == "-=" }; target != nil && e.Contains(isDifference) {
			facts.differences[s.Lang().Fold(target.Name)] = true
		}
		if target == nil || !target.Has(host.Pointer) || value == nil || value.Contains(isAllocation) {
			return true
		}
		facts.sources[target] = append(facts.sources[target], nil)
		for _, use := range s.UsesIn(value) {
			if use.Decl != nil && use.Decl.IsVariable() && (!isScalar(use.Decl) || use.Access&host.Escape != 0) {
				facts.sources[target] = append(facts.sources[target], use.Decl)
			}
		}
		return true
	})
}

func isAllocation(e *host.Expr) bool {
	return e.Is(host.UnaryExpr, "new") ||
		e.Is(host.CallExpr) && slices.Contains([]string{"malloc", "calloc", "aligned_alloc"}, strings.TrimPrefix(e.X.Name, "std::"))
}

// origins returns a variable, and all from which the function may have derived its value.
func (facts *function) origins(d *host.Decl) []*host.Decl {
	all := []*host.Decl{d}
	for i := 0; i < len(all); i++ {
		for _, source := range facts.sources[all[i]] {
			if source != nil && !slices.Contains(all, source) {
				all = append(all, source)
			}
		}
	}
	return all
}
