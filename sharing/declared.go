package sharing

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// declarations is what the declarative directives of a file, and of those that it sees, say about variables.
type declarations struct {
	byName table[declaredName, []declaration]
	read   table[*host.File, bool] // the files whose directives are in byName
}

// declaration is one directive's word on a variable or a common block.
type declaration struct {
	attribute Attribute  // Mapped for declare target
	decl      *host.Decl // that the directive's name leads to; nil if none is seen
	cond      *host.Cond
}

// declaredName is what a directive may name. Its scope is nil for the globals of C and C++, which many files may
// declare, and for what is not seen. For a common block it is that of the file.
type declaredName struct {
	key   string
	scope *host.Scope
}

func (a *Analysis) nameOf(written string, d *host.Decl) declaredName {
	switch {
	case d == nil, d.Kind == host.Imported, !a.fortran && (d.Scope.Func == nil || d.Has(host.Extern)):
		return declaredName{key: a.key(written)}
	case d.Kind == host.CommonBlock:
		return declaredName{a.blockKey(d.Name), outermost(d.Scope)}
	}
	return declaredName{a.key(d.Name), d.Home()} // a use statement may have renamed it
}

// outermost returns the scope of the file that holds a scope, or that includes it.
func outermost(s *host.Scope) *host.Scope {
	for s.Outer != nil {
		s = s.Outer
	}
	return s
}

// readDirectives notes those of a file and of what it includes. Those of a Fortran module are read only when one
// of its variables is asked about.
func (a *Analysis) readDirectives(code *host.File) {
	if a.declared.read.get(code) {
		return
	}
	a.declared.read.set(code, true)
	if tree := a.file.FileOf(code); tree != nil {
		for r := range tree.Regions() {
			a.readDirective(r, r.Stmt.Cond)
		}
	}
	if !a.fortran {
		for _, imported := range a.file.Imported() {
			a.readDirective(imported.Region, imported.Cond)
		}
		return
	}
	for _, line := range code.Imports {
		if !line.Module && line.File() != nil {
			a.readDirectives(line.File())
		}
	}
}

func (a *Analysis) readDirective(r *ast.Region, cond *host.Cond) {
	add := func(name declaredName, decl *host.Decl, attribute Attribute) {
		a.declared.byName.set(name, append(a.declared.byName.get(name), declaration{attribute, decl, cond}))
	}
	addDeclared := func(s *host.Stmt, attribute Attribute) {
		for _, decl := range s.Decls {
			add(a.nameOf(decl.Name, decl), decl, attribute)
		}
	}
	addListed := func(list []ast.Node, attribute Attribute) {
		for _, n := range list {
			switch item, _ := n.(*ast.Item); {
			case item == nil:
			case item.Common:
				add(declaredName{a.blockKey(item.Name), outermost(r.Stmt.Scope)}, r.Stmt.Scope.Lookup("/"+item.Name+"/", 0), attribute)
			default:
				decl := r.Stmt.Scope.Lookup(item.Name, item.NameSpan.Start)
				add(a.nameOf(item.Name, decl), decl, attribute)
			}
		}
		if r.Subject != nil && len(list) == 0 { // an attribute on a declaration
			addDeclared(r.Subject, attribute)
		}
	}
	switch d := r.Directive; {
	case d.Name.Is(directives.Threadprivate):
		addListed(d.Args, Threadprivate)
	case d.Name.Is(directives.Groupprivate):
		addListed(d.Args, Groupprivate)
	case d.Name.Is(directives.DeclareTarget), d.Name.Is(directives.BeginDeclareTarget):
		addListed(d.Args, Mapped)
		for _, clause := range d.Clauses {
			if clause.Kind == directives.ClauseLocal {
				addListed(clause.Args, DeviceLocal)
			} else {
				addListed(clause.Args, Mapped)
			}
		}
		r.Body.Inspect(func(s *host.Stmt) bool {
			addDeclared(s, Mapped)
			return s.Kind == host.Unit
		})
	}
}

// declarationsOf returns what directives say of a name, or of its common block.
func (a *Analysis) declarationsOf(name string, decl *host.Decl) []declaration {
	a.readDirectives(a.file.Host)
	if decl != nil && a.fortran {
		a.readDirectives(outermost(decl.Scope).File)
	}
	own := a.declared.byName.get(a.nameOf(name, decl))
	if decl == nil || decl.Common == nil {
		return own
	}
	return slices.Concat(own, a.declared.byName.get(a.nameOf("", decl.Common)))
}

// declaredAs returns the attribute that a declarative directive gives a variable, or zero. Any other goes before Mapped.
func (a *Analysis) declaredAs(v *Variable) (attribute Attribute) {
	if v.Decl != nil && v.Decl.Has(host.ThreadLocal) {
		return Threadprivate
	}
	for _, d := range a.declarationsOf(v.Name, v.Decl) {
		if attribute = d.attribute; attribute != Mapped {
			break
		}
	}
	return attribute
}

// Declared reports whether a directive in sight, also one of a header or a module, may give a variable or a common
// block an attribute, and whether one surely does under a condition. Mapped stands for declare target.
func (a *Analysis) Declared(decl *host.Decl, attribute Attribute, under *host.Cond) (maybe, surely bool) {
	if a.file == nil || decl == nil || decl.Scope == nil {
		return false, false
	}
	if attribute == Threadprivate && decl.Has(host.ThreadLocal) {
		return true, true
	}
	for _, d := range a.declarationsOf(decl.Name, decl) {
		if d.attribute == attribute {
			maybe = true
			if d.decl != nil && isSameScope(d.decl.Home(), decl.Home()) && under.Implies(d.cond) {
				return true, true
			}
		}
	}
	return maybe, false
}

// isSameScope takes the outermost scopes of all files for one.
func isSameScope(a, b *host.Scope) bool { return a == b || a.Outer == nil && b.Outer == nil }

// declarationDoubt says what may be hidden about a variable's declaration.
func (a *Analysis) declarationDoubt(v *Variable, at *host.Stmt) Doubt {
	unseen := UnseenDeclaration
	if a.fortran {
		unseen = UnseenModule
	}
	switch d := v.Decl; {
	case a.fortran && isTemplateName(v.Name):
		return UnseenMacro
	case d == nil, d.Kind == host.Imported:
		return unseen
	case d.Kind == host.Namelist, d.Has(host.Cray):
		return Alias
	case !a.fortran:
		if isShownToHeaders(d) && a.headers().mayHide(at) {
			return unseen
		}
		if d.Has(host.Static) && d.Stmt != nil && a.givenToMacros(d)[d.Name] {
			return UnseenMacro
		}
	case d.Kind == host.Parameter:
	case at.Scope.MayHide(v.Name, 0), d.Common != nil && a.unseenIn(d.Home()).text:
		return unseen
	case outermost(d.Scope).File != a.file.Host && a.unseenIn(d.Home()).macro:
		return UnseenMacro
	}
	return Sure
}

// isShownToHeaders reports whether a header may declare a variable of C or C++ too, and name it in a directive.
func isShownToHeaders(d *host.Decl) bool {
	return d.Has(host.Static) && (d.Scope.Func == nil || d.Has(host.Extern)) && (!d.Has(host.Save) || d.Kind == host.Member)
}

// givenToMacros returns the names in the unknown macros that stand beside a declaration of C or C++. Such a macro may
// be a threadprivate directive, as when a header leaves its definition to the file that includes it.
func (a *Analysis) givenToMacros(d *host.Decl) map[string]bool {
	siblings := d.File().Stmts
	if d.Stmt.Parent != nil {
		siblings = d.Stmt.Parent.Body
	}
	if len(siblings) == 0 {
		return nil
	}
	names := a.macroArguments.get(siblings[0])
	if names != nil {
		return names
	}
	names = map[string]bool{}
	for _, s := range siblings {
		if s.Kind == host.Opaque {
			for _, token := range s.Tokens() {
				names[token.Text] = true
			}
		}
	}
	a.macroArguments.set(siblings[0], names)
	return names
}

// restsOnGuess reports whether a file that was only found by searching the tree may decide a variable's attribute.
func (a *Analysis) restsOnGuess(v *Variable, at *host.Stmt) bool {
	return at.Scope.RestsOnGuess(v.Decl) || !a.fortran && v.Decl != nil && isShownToHeaders(v.Decl) && a.headers().guessed
}

// unseenText says what a Fortran scope has that is not seen, and that may be a threadprivate directive.
type unseenText struct {
	text  bool // of any kind
	macro bool // in the place of a statement
}

func (a *Analysis) unseenIn(scope *host.Scope) (unseen unseenText) {
	if i := a.unseen.find(scope); i >= 0 {
		return a.unseen.entries[i].value
	}
	if scope.Open && scope.Stmt != nil {
		for _, s := range scope.Stmt.Body {
			unseen.text = unseen.text || s.Kind == host.Opaque || s.Kind == host.Declaration && s.Partial
			unseen.macro = unseen.macro || s.Kind == host.Opaque && s.Keyword() != "" && s.Keyword() != "include"
		}
	}
	a.unseen.set(scope, unseen)
	return unseen
}

// headers sums up the includes of a C or C++ file. One in "<" and ">" that is not found is taken to hold no directive.
type headers struct {
	quoted    bool // the file has a quoted one, which is missing if a directive is blind
	ambiguous bool // some may mean several files
	guessed   bool
}

// mayHide reports whether a header of the project is out of sight at a directive.
func (h *headers) mayHide(at *host.Stmt) bool { return h.ambiguous || h.quoted && at.Pragma.Blind }

func (a *Analysis) headers() *headers {
	if a.included == nil {
		a.included = new(headers)
		for include := range a.file.Host.Includes() {
			a.included.quoted = a.included.quoted || include.Quoted
		}
		all := a.file.Host.Overview()
		a.included.ambiguous, a.included.guessed = all.Ambiguous, all.Guessed
	}
	return a.included
}
