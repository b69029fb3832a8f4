package sharing

import (
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/side"
)

// Analysis answers for the regions of one file. It works on demand and keeps what it finds, so it is not safe
// for parallel use, and its results must not be changed.
type Analysis struct {
	file         *ast.File
	fortran      bool
	constructs   table[*ast.Directive, *construct]
	environments table[placement, *Environment]
	declared     declarations
	unseen       table[*host.Scope, unseenText]
	included     *headers
	// macroArguments holds givenToMacros, by the first of the statements that stand together.
	macroArguments table[*host.Stmt, map[string]bool]
}

type placement struct {
	directive *ast.Directive
	context   ast.Context
}

// New returns an analysis of a file.
func New(file *ast.File) *Analysis {
	return &Analysis{file: file, fortran: file.Source.Lang().IsFortran()}
}

// Region returns the data environment of a region in its first context. For a metadirective, it is that of the
// first variant that can be chosen.
func (a *Analysis) Region(r *ast.Region) *Environment {
	for _, v := range r.Variants {
		if v.Live() {
			return a.Variant(r, v.Directive, v.Contexts[0])
		}
	}
	return &Environment{}
}

// Variant returns the data environment of d in one of a region's contexts, where d is the region's directive or
// one of its variants. It is empty if d is nil or governs no statement.
func (a *Analysis) Variant(r *ast.Region, d *ast.Directive, context ast.Context) *Environment {
	if a.file == nil || !governs(d) {
		return &Environment{}
	}
	key := placement{d, context}
	env := a.environments.get(key)
	if env == nil {
		c := a.construct(r, d)
		env = c.collect(context.Cond)
		for _, v := range env.Variables {
			c.determine(v, context.Inner)
			if v.Doubt == Sure && v.How == Implicit && mayDeclare(env.Hidden, v) {
				v.Doubt = UnseenMacro
			}
		}
		a.environments.set(key, env)
	}
	return env
}

// Named returns the attributes that a name would have in d if that used it, as it may through a macro. The result has
// no uses. It is nil if d is nil or governs no statement.
func (a *Analysis) Named(r *ast.Region, d *ast.Directive, context ast.Context, name string, decl *host.Decl) *Variable {
	if a.file == nil || !governs(d) {
		return nil
	}
	c := a.construct(r, d)
	v := &Variable{Name: name, Decl: decl, Local: c.declares(decl)}
	c.determine(v, context.Inner)
	return v
}

// mayDeclare reports whether a hidden statement comes before the variable's first use, where it may declare
// another of that name or be a directive.
func mayDeclare(hidden host.Stmts, v *Variable) bool {
	return len(hidden) > 0 && len(v.Uses) > 0 && hidden[0].Span.Start <= v.Uses[0].Span.Start
}

// Uses is [host.Stmt.Uses], but reads each statement only once, also for several analyses.
func (a *Analysis) Uses(s *host.Stmt) []host.Use {
	if s.Kind == host.Directive || s.Head.Len() == 0 && s.Verbatim() {
		return nil
	}
	kept := &side.Of(s).Uses
	if kept.Load() == nil {
		kept.Store(new(s.Uses()))
	}
	return *kept.Load()
}

// key returns the form in which names are compared: without C++ qualifiers, and in lower case for Fortran.
func (a *Analysis) key(name string) string {
	return a.file.Source.Lang().Fold(name[strings.LastIndexByte(name, ':')+1:])
}

// itemKey is the key of a list item's variable or common block.
func (a *Analysis) itemKey(item *ast.Item) string {
	if item.Common {
		return a.blockKey(item.Name)
	}
	return a.key(item.Name)
}

func (a *Analysis) blockKey(name string) string { return "/" + a.key(name) }

// keysOf returns the keys under which a list can name a variable: its own, and that of any common block.
func (a *Analysis) keysOf(name string, decl *host.Decl) (own, block string) {
	if decl != nil && decl.Common != nil {
		block = a.blockKey(decl.Common.Name)
	}
	return a.key(name), block
}

// isTemplateName reports whether a Fortran name holds a substitution of fypp, and so may stand for any name.
func isTemplateName(name string) bool { return strings.Contains(name, "${") }
