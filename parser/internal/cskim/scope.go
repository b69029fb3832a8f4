package cskim

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// level is the kind of list that a statement stands in.
type level uint8

const (
	inBlock level = iota
	inNamespace
	inClass
)

// names holds the open scopes, and what the parser must know of the names in them.
type names struct {
	scope     *host.Scope
	level     level
	qualifier string // the namespaces and classes around the place
	templated bool   // the place is inside a template

	types  map[string]*host.Decl  // the visible type names; Scope.Lookup would be slow on growing scopes
	hidden []hiddenType           // what to put back in types as scopes close
	units  map[string]*host.Scope // namespaces and classes, by qualified name
}

type openScope struct {
	outer            *host.Scope
	declared, hidden int
	kind             scopeKind
}

type scopeKind uint8

const (
	localScope     scopeKind = iota
	templateScope            // it holds only a template's parameters
	namespaceScope           // it may be opened again, and its type names stay known
)

type hiddenType struct {
	name string
	decl *host.Decl
}

// enterScope opens a scope that lasts to the end of the innermost statement, and makes it that of s.
func (p *parser) enterScope(s *host.Stmt, kind scopeKind) {
	scope := p.scopes.New(p.arena)
	scope.Outer, scope.File, scope.Func, scope.Stmt = p.scope, p.file, p.scope.Func, s
	p.resumeScope(scope, kind)
	s.Scope = scope
}

func (p *parser) resumeScope(scope *host.Scope, kind scopeKind) {
	p.open = append(p.open, openScope{outer: p.scope, declared: len(p.declared), hidden: len(p.hidden), kind: kind})
	p.scope = scope
}

func (p *parser) leaveScope() {
	top := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	if top.kind == localScope {
		p.scope.Decls = append(p.declLists.Clone(p.arena, p.declared[top.declared:]), p.scope.Decls...)
		p.declared = p.declared[:top.declared]
	}
	if top.kind != namespaceScope {
		for _, h := range slices.Backward(p.hidden[top.hidden:]) {
			if d := p.types[h.name]; d != nil && d.Scope == p.scope {
				p.types[h.name] = h.decl
			}
		}
		p.hidden = p.hidden[:top.hidden]
	}
	p.scope = top.outer
}

func (p *parser) newDecl(s *host.Stmt, kind host.DeclKind, name string, span source.Span) *host.Decl {
	d := p.decls.New(p.arena)
	d.Name, d.Span, d.Kind, d.Stmt, d.Scope = name, span, kind, s, p.scope
	return d
}

// declare adds a declaration to the innermost scope or, for a template, to the one around its parameters.
func (p *parser) declare(s *host.Stmt, kind host.DeclKind, name string, span source.Span) *host.Decl {
	d := p.newDecl(s, kind, name, span)
	if name == "" {
		return d
	}
	top := len(p.open) - 1
	for ; top >= 0 && p.open[top].kind == templateScope && kind != host.TemplateParameter; top-- {
		d.Scope = p.open[top].outer
	}
	if top >= 0 && p.open[top].kind == localScope {
		p.declared = append(p.declared, d)
	} else {
		d.Scope.Decls = append(d.Scope.Decls, d)
	}
	s.Decls = p.declLists.Append(p.arena, s.Decls, d)
	return d
}

// knowType makes a type name known. Where #if arms or namespaces disagree about it, only that it is one.
func (p *parser) knowType(d *host.Decl) {
	if p.types == nil {
		p.types = map[string]*host.Decl{}
	}
	old := p.types[d.Name]
	p.hidden = append(p.hidden, hiddenType{d.Name, old})
	if old != nil && (old.Type != d.Type || old.Attrs != d.Attrs) && (old.Scope == d.Scope || p.level == inNamespace) {
		d = &host.Decl{Name: d.Name, Kind: host.TypeName, Scope: d.Scope}
	}
	p.types[d.Name] = d
}

// qualified returns the full name of a namespace or class that is declared here.
func (p *parser) qualified(name string) string {
	if p.qualifier == "" || name == "" {
		return p.qualifier + name
	}
	return p.qualifier + "::" + name
}

// unitNamed returns the scope of the namespace or class that a name stands for here, if the file has it.
func (p *parser) unitNamed(name string) *host.Scope {
	if scope := p.units[p.qualified(name)]; scope != nil {
		return scope
	}
	return p.units[name]
}
