package check

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// DeclAt returns the declaration that a name at a statement surely stands for. It is nil if another may be
// hidden, or if #if arms declare the name differently.
func (s Site) DeclAt(stmt *host.Stmt, name string, at source.Pos) *host.Decl {
	all := stmt.Scope.LookupAll(name, at)
	if len(all) == 0 {
		return nil
	}
	const most = 64 // more are those of a long #if chain, whose other arms do not count
	all = all[max(0, len(all)-most):]
	decl := all[len(all)-1]
	differs := func(d *host.Decl) bool {
		return d.Kind != decl.Kind || d.Type != decl.Type || d.Rank != decl.Rank || d.Pointers != decl.Pointers || (d.Attrs^decl.Attrs)&^host.Extern != 0
	}
	mayBeElsewhere := decl.Kind == host.Imported || decl.Has(host.Implicit) && !IsClosed(stmt.Scope)
	isAssumed := stmt.Scope.MayHide(name, at) || stmt.Scope.RestsOnGuess(decl)
	if !s.surelySees(decl) || mayBeElsewhere || isAssumed || slices.ContainsFunc(all, differs) {
		return nil
	}
	return decl
}

// DeclNamed is [Site.DeclAt] for a name in the site's directive.
func (s Site) DeclNamed(name string) *host.Decl {
	return s.DeclAt(s.Region.Stmt, name, s.Region.Stmt.Span.End)
}

// DeclOf returns the declaration of the variable or the common block that an item surely starts from, or nil.
func (s Site) DeclOf(it *ast.Item) *host.Decl {
	switch {
	case it.Base != nil || s.Directive.Name.Is(directives.DeclareMapper) || s.Directive.Name.Is(directives.DeclareSimd) && !s.IsFortran():
		return nil // the name is not one of the scope around the directive
	case it.Common:
		return s.Region.Stmt.Scope.Lookup("/"+it.Name+"/", 0)
	}
	return s.DeclNamed(it.Name)
}

// IsClosed reports whether every name that the scope and those around it declare is seen. What a C or C++ file
// includes outside its functions does not count.
func IsClosed(scope *host.Scope) bool {
	for ; scope != nil; scope = scope.Outer {
		if scope.Guessed || scope.Open && (scope.Outer != nil || scope.File.Source.Lang().IsFortran()) {
			return false
		}
	}
	return true
}

// selfContained says that a C or C++ file has no unseen macro outside its functions, and includes only <...>
// headers, which are taken to hold no directive.
type selfContained bool

func findSelfContained(p *kit.Pass) selfContained {
	for include := range p.File.Host.Includes() {
		if include.Quoted {
			return false
		}
	}
	return selfContained(!slices.ContainsFunc(p.File.Host.Stmts, func(s *host.Stmt) bool { return s.Kind == host.Opaque }))
}

// SeesEveryImport reports whether each module that a file uses, and each header that it includes in quotes, was read.
func SeesEveryImport(f *ast.File) bool { return !f.Host.Overview().Missing }

// SeesAll reports whether no header of the project, module or macro can hold a directive that bears on the site.
func (s Site) SeesAll(p *kit.Pass) bool {
	stmt := s.Region.Stmt
	return !stmt.Pragma.Blind && IsClosed(stmt.Scope) && (s.IsFortran() || bool(kit.Memo(p, findSelfContained)))
}

// ItemKey returns the folded name of an item, with a slash before that of a common block.
func ItemKey(s Site, it *ast.Item) string {
	if it.Common {
		return "/" + s.Fold(it.Name)
	}
	return s.Fold(it.Name)
}

// IsThreadprivate reports whether the variable or the common block surely is.
func (s Site) IsThreadprivate(p *kit.Pass, decl *host.Decl) bool {
	_, surely := Sharing(p).Declared(decl, sharing.Threadprivate, s.Region.Stmt.Cond)
	return surely
}

// IsOrdinary reports whether the variable or the common block is surely not threadprivate.
func (s Site) IsOrdinary(p *kit.Pass, decl *host.Decl) bool {
	if decl == nil || decl.Has(host.ThreadLocal) || decl.Scope.Open && s.IsFortran() || decl.Kind == host.Member {
		return false
	}
	lasting := decl.Has(host.Static) || decl.Kind == host.CommonBlock
	maybe, _ := Sharing(p).Declared(decl, sharing.Threadprivate, nil)
	return !maybe && (!lasting || s.SeesAll(p))
}

// IsAutomatic reports whether each call of a function has its own copy of the variable.
func IsAutomatic(decl *host.Decl) bool {
	fn, byReference := decl.Scope.Func, decl.Kind == host.Parameter && !decl.Has(host.ByValue)
	mayOutliveCall := fn == nil || decl.Scope.File.Source.Lang().IsFortran() && (byReference || decl.Scope.Open || fn.Kind == host.Main)
	if mayOutliveCall {
		return false
	}
	return decl.IsVariable() && decl.Kind != host.Member && !decl.Has(host.Static|host.ThreadLocal|host.Reference)
}

// DescribeType says what a declaration is, to finish "but x is ...".
func DescribeType(decl *host.Decl) string {
	switch {
	case decl.Has(host.Array):
		return "an array"
	case decl.Has(host.Pointer):
		return "a pointer"
	}
	return [...]string{
		host.UnknownType: "of another type", host.Integer: "an integer", host.Real: "a real number", host.Complex: "a complex number",
		host.Logical: "a logical value", host.Character: "a character string", host.Aggregate: "a structure",
	}[decl.Type]
}

// IsPlainScalar reports whether the variable surely holds one number, logical value or string, and no address.
func IsPlainScalar(decl *host.Decl) bool {
	return decl.IsVariable() && decl.Type != host.UnknownType && decl.Type != host.Aggregate && !decl.Has(host.Array|host.Pointer|host.Cray)
}

// CommonBlockViolation demands that the scoping unit of the directive declare the block itself (5.2.1).
func CommonBlockViolation(s Site, it *ast.Item) Violation {
	stmt, decl := s.Region.Stmt, s.DeclOf(it)
	for scope := stmt.Scope; scope != nil && scope.Func == stmt.Func(); scope = scope.Outer {
		if scope.Open || scope.Guessed || decl != nil && decl.Home() == scope {
			return Violation{}
		}
	}
	if stmt.Pragma.Blind {
		return Violation{}
	}
	return Errorf(it.Span, "no `common` statement of this program unit declares `%s`", it)
}

// OtherKinds describes the declarations that are neither variables nor procedures.
var OtherKinds = map[host.DeclKind]string{
	host.Enumerator: "an enumerator", host.NamedConstant: "a named constant", host.TypeName: "a type", host.Namelist: "a namelist group",
}
