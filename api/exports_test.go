package api

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"
)

// unnamable marks an unexported type in a signature.
const unnamable = "UNEXPORTED"

// lister describes each exported name, field and method of a package on a line. What would break a program
// changes a line, and what would not only adds lines.
type lister struct {
	pkg   *types.Package
	lines []string
}

func exports(p *types.Package) []string {
	l := &lister{pkg: p}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch t := object.Type(); object := object.(type) {
		case *types.Const:
			l.add(name, "const", l.spell(t))
		case *types.Var:
			l.add(name, "var", l.spell(t))
		case *types.Func:
			l.add(name, l.spell(t))
		case *types.TypeName:
			if object.IsAlias() {
				l.add(name, "type =", l.spell(types.Unalias(t)))
			} else {
				l.describe(name, t)
			}
		}
	}
	return l.lines
}

func (l *lister) add(name string, words ...string) {
	l.lines = append(l.lines, strings.TrimSpace(l.pkg.Name()+"."+name+" "+strings.Join(words, " ")))
}

func (l *lister) describe(name string, t types.Type) {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		l.add(name, "type struct")
		l.describeStruct(name, under)
	case *types.Interface:
		l.add(name, "type", describeInterface(under))
	default:
		l.add(name, "type", l.spell(under))
	}
	onValue := types.NewMethodSet(t)
	l.methods(name, "method", onValue, new(types.MethodSet))
	l.methods(name, "pointer method", types.NewMethodSet(types.NewPointer(t)), onValue)
}

func (l *lister) describeStruct(name string, s *types.Struct) {
	for i := range s.NumFields() {
		if field := s.Field(i); field.Exported() {
			kind := map[bool]string{false: "field", true: "embedded field"}[field.Embedded()]
			l.add(name+"."+field.Name(), kind, l.spell(field.Type()), s.Tag(i))
		}
	}
}

// describeInterface counts the methods of one that others can implement, since one more would break them.
func describeInterface(t *types.Interface) string {
	for method := range t.Methods() {
		if !method.Exported() {
			return "sealed interface"
		}
	}
	return fmt.Sprintf("interface of %d methods", t.NumMethods())
}

func (l *lister) methods(name, kind string, set, except *types.MethodSet) {
	for method := range set.Methods() {
		if m := method.Obj(); m.Exported() && except.Lookup(m.Pkg(), m.Name()) == nil {
			l.add(name+"."+m.Name(), kind, strings.TrimPrefix(l.spell(method.Type()), "func"))
		}
	}
}

var (
	parameterName = regexp.MustCompile(`(\(|, )\w+ `) // names are no promise
	ownUnexported = regexp.MustCompile(`@\.[a-z]`)
)

func (l *lister) spell(t types.Type) string {
	text := types.TypeString(t, func(other *types.Package) string {
		switch {
		case other == l.pkg:
			return "@"
		case strings.Contains(other.Path(), "/internal/"), strings.Contains(other.Path(), "participle"):
			return other.Path()
		}
		return other.Name()
	})
	text = strings.ReplaceAll(ownUnexported.ReplaceAllString(text, unnamable), "@.", "")
	return parameterName.ReplaceAllString(text, "$1")
}
