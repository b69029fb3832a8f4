package flow

import "github.com/ompfront/ompfront/host"

// meanings remembers what the latest expressions stand for, since the walk asks again and again and look-ups are
// slow. Each expression has one place in it, from which a later one may push it.
type meanings struct {
	decls  [meaningPlaces]meaning[*host.Decl]
	shapes [meaningPlaces]meaning[host.Shape]
}

const meaningPlaces = 128

type meaning[T any] struct {
	of    *host.Expr
	value T
}

func placeOfMeaning(e *host.Expr) int {
	if len(e.Tokens) == 0 {
		return 0
	}
	at := int(e.Tokens[0].Span.Start) + len(e.Tokens)
	if e.Name != "" { // all that a macro makes has one span
		at += int(e.Name[len(e.Name)-1])
	}
	return at % meaningPlaces
}

func (w *walker) declOf(e *host.Expr) *host.Decl {
	if e == nil {
		return nil
	}
	m := &w.meanings.decls[placeOfMeaning(e)]
	if m.of != e {
		m.of, m.value = e, w.stmt.DeclOf(e)
	}
	return m.value
}

// noteDecls takes the declarations that some uses have found already.
func (w *walker) noteDecls(uses []host.Use) {
	for i := range uses {
		name := uses[i].Expr
		for name.Is(host.IndexExpr) || name.Is(host.MemberExpr) {
			name = name.X
		}
		if name.Is(host.NameExpr) && name.Name == uses[i].Name {
			w.meanings.decls[placeOfMeaning(name)] = meaning[*host.Decl]{name, uses[i].Decl}
		}
	}
}

func (w *walker) shapeOf(e *host.Expr) host.Shape {
	if e == nil {
		return host.Shape{}
	} else if e.Kind == host.NameExpr {
		return w.declOf(e).WholeShape()
	}
	m := &w.meanings.shapes[placeOfMeaning(e)]
	if m.of != e {
		m.of, m.value = e, w.stmt.ShapeOf(e)
	}
	return m.value
}
