package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file finds the memory location that an expression names or points to.

// locate returns the location that an expression names. Its Variable is nil if that is not known.
func (w *walker) locate(e *host.Expr) Location {
	switch e = e.Unparen(); {
	case e == nil:
	case e.Kind == host.NameExpr:
		return w.locateName(e)
	case e.Kind == host.MemberExpr && e.X.Name == "this" && e.X.Kind == host.NameExpr:
		if d := w.declOf(&host.Expr{Kind: host.NameExpr, Name: e.Name, Tokens: e.Tokens}); d != nil && d.Kind == host.Member {
			return Location{Variable: w.variable(d)}
		}
	case e.Is(host.MemberExpr, "->"):
		return w.then(w.pointee(e.X), step{member: e.Name})
	case e.Kind == host.MemberExpr:
		return w.then(w.locate(e.X), step{member: w.lang.Fold(e.Name)})
	case e.Is(host.UnaryExpr, "*"):
		return w.pointee(e.X)
	case e.Is(host.IndexExpr, "("):
		return w.element(e)
	case e.Kind == host.IndexExpr && w.lang.IsFortran(), len(e.Args) != 1 && e.Kind == host.IndexExpr:
	case e.Kind == host.IndexExpr && e.Args[0].Kind == host.SectionExpr:
		return w.withSection(w.pointee(e.X), e.Args[0])
	case e.Kind == host.IndexExpr:
		return w.offset(w.pointee(e.X), w.eval(e.Args[0]))
	}
	return Location{}
}

func (w *walker) locateName(e *host.Expr) Location {
	d := w.declOf(e)
	if d == nil || !d.IsVariable() && d.Kind != host.Associate {
		return Location{}
	}
	v := w.variable(d)
	if target, isAlias := w.aliases[v]; isAlias {
		return target
	}
	return Location{Variable: v}
}

// pointee returns the location that a C pointer points to, or the first element of an array.
func (w *walker) pointee(e *host.Expr) Location {
	switch e = e.Unparen(); {
	case e == nil:
		return Location{}
	case e.Is(host.UnaryExpr, "&"):
		return w.locate(e.X)
	case e.Kind == host.CastExpr: // it may change the size of an element, so only the start stays known
		if target := w.pointee(e.X); !target.HasSubscripts() || e.X.Unparen().Kind == host.NameExpr && w.shapeOf(e.X).Rank == 1 {
			return w.recast(target, e)
		}
		return Location{}
	case e.Is(host.BinaryExpr, "+") && w.isAddress(e.Y):
		return w.offset(w.pointee(e.Y), w.eval(e.X))
	case e.Is(host.BinaryExpr, "+"):
		return w.offset(w.pointee(e.X), w.eval(e.Y))
	case e.Is(host.BinaryExpr, "-"):
		return w.offset(w.pointee(e.X), poly{}.minus(w.eval(e.Y)))
	case e.Kind == host.CallExpr && w.isAllocation(e):
		return w.at(Location{Variable: &Variable{born: w.tick(), hash: w.nextHash(), heap: true, allocated: true}}, false)
	case w.isFirstElement(e):
		return w.at(w.locate(e.X.X), false)
	}
	l, shape := w.locate(e), w.shapeOf(e)
	switch {
	case l.Variable == nil:
	case shape.IsArray(), w.lang == source.CPP && w.isSequence(e):
		return w.at(l, false)
	case l.IsWhole() && w.values[l.Variable].target.Variable != nil:
		return w.values[l.Variable].target
	case !shape.IsPointer() && w.lang != source.C: // a class may define the operator in any way
	case l.IsWhole():
		return w.targetOf(l.Variable)
	default:
		return w.at(l, true)
	}
	return Location{}
}

// recast returns the location that a cast pointer points to, in units of the cast's type.
func (w *walker) recast(target Location, cast *host.Expr) Location {
	last, from := len(target.path)-1, w.shapeOf(cast.X).Decl
	if last < 0 || target.path[last].member != "" || from == nil {
		return target
	}
	element := func(text string) string { return strings.Trim(strings.ReplaceAll(text, "const", ""), "* ") }
	to := element(cast.Y.String())
	if to == element(from.TypeText()) {
		return target
	}
	moved := target.path[last]
	moved.unit = uint32(scan.Hash(to))
	return w.then(Location{target.Variable, target.path[:last]}, moved)
}

func (w *walker) isAllocation(call *host.Expr) bool {
	r := w.routineOf(w.stmt.CallOf(call), w.declOf(call.X.Unparen()))
	return r != nil && r.role == allocates
}

func (w *walker) isAddress(e *host.Expr) bool {
	shape := w.shapeOf(e)
	return shape.IsArray() || shape.IsPointer() || w.isFirstElement(e)
}

// isFirstElement reports whether an expression gives a pointer or an iterator to the start of a C++ container.
func (w *walker) isFirstElement(e *host.Expr) bool {
	return e.Is(host.CallExpr) && e.X.Is(host.MemberExpr, ".") && (e.X.Name == "data" || e.X.Name == "begin") && w.isSequence(e.X.X)
}

// targetOf returns the location that a pointer variable points to.
func (w *walker) targetOf(pointer *Variable) Location {
	known, isSet := w.values[pointer]
	switch {
	case pointer.Threadprivate:
		return Location{}
	case !isSet && pointer.Original == nil:
		return w.at(Location{Variable: pointer}, true)
	case known.target.Variable == nil:
		born, _ := known.origin()
		if !isSet {
			known.poly, born = w.fresh(0), pointer.born
		}
		known.target = w.unknownMemory(pointer, born)
		w.values[pointer] = known
	}
	return known.target
}

// withSection returns the elements of a C array section, which starts at a location.
func (w *walker) withSection(first Location, e *host.Expr) Location {
	index := w.newSymbol(counter, 0, w.tick(), w.nextHash())
	if e.Y != nil {
		index.operands = []poly{w.eval(e.Y).minus(number(1))}
	}
	lower := poly{}
	if e.X != nil {
		lower = w.eval(e.X)
	}
	l := w.offset(first, lower.plus(index.poly()))
	if l.Variable != nil {
		l.path[len(l.path)-1].subscripts[0].section = index
	}
	return l
}

// element returns the location of a Fortran element, section or substring.
func (w *walker) element(e *host.Expr) Location {
	array, shape := w.locate(e.X), w.shapeOf(e.X)
	if shape.Decl != nil && shape.Decl.Rank == 0 && shape.Decl.Kind != host.Associate || e.X.Is(host.IndexExpr) {
		if len(e.Args) != 1 || e.Args[0].Kind != host.SectionExpr { // it is no substring
			return Location{}
		}
	}
	subscripts := w.subscripts.Take(w.arena, len(e.Args))
	for i, arg := range e.Args {
		switch {
		case arg.Kind == host.SectionExpr:
			subscripts[i] = w.section(arg, w.lowerBound(shape.Decl, i))
		case arg.Kind == host.ListExpr, w.shapeOf(arg).IsArray():
			subscripts[i].poly = w.fresh(0)
		default:
			subscripts[i].poly = w.eval(arg)
		}
	}
	if last := len(array.path) - 1; e.X.Kind == host.NameExpr && last >= 0 && array.path[last].member == "" {
		return w.within(array, subscripts, func(int) poly { return number(1) }) // of an associate name or a pointer
	}
	return w.then(array, step{subscripts: subscripts})
}

// within returns the part of a section that some subscripts pick. They count from the given lower bounds.
func (w *walker) within(section Location, subscripts []subscript, lower func(dimension int) poly) Location {
	last := len(section.path) - 1
	picked, used := slices.Clone(section.path[last].subscripts), 0
	for i, index := range picked {
		if index.section == nil {
			continue
		} else if used == len(subscripts) {
			return Location{}
		}
		picked[i] = subscript{index.substitute(func(s *symbol) poly {
			if s == index.section {
				return subscripts[used].minus(lower(used))
			}
			return s.poly()
		}), subscripts[used].section}
		used++
	}
	if used < len(subscripts) {
		return Location{}
	}
	return w.then(Location{section.Variable, section.path[:last]}, step{subscripts: picked})
}

// section returns the subscript that runs through "lower:upper:stride". first stands for a lower bound that is left out.
func (w *walker) section(e *host.Expr, first poly) subscript {
	index, stride := w.newSymbol(counter, 0, w.tick(), w.nextHash()), number(1)
	if e.X != nil {
		first = w.eval(e.X)
	}
	if e.Z != nil {
		stride = w.eval(e.Z)
	}
	if e.Y != nil {
		last := w.eval(e.Y).minus(first)
		if !stride.equals(number(1)) {
			last = divide(last, stride)
		}
		index.operands = []poly{last}
	}
	return subscript{first.plus(stride.times(index.poly())), index}
}

// lowerBound returns that of a dimension of a Fortran array, whose declaration may be nil.
func (w *walker) lowerBound(d *host.Decl, dimension int) poly {
	if d == nil || dimension >= int(d.Rank) {
		return number(1)
	}
	bounds := w.boundsOf(d)
	if dimension >= len(bounds) || !bounds[dimension].Is(host.SectionExpr) || bounds[dimension].X == nil {
		return number(1)
	}
	lower := bounds[dimension].X
	if n, known := d.Stmt.Eval(lower.Tokens).Int64(); known {
		return number(n)
	} else if d.Scope.Func == w.Func && d.File() == w.File.Host {
		return w.eval(lower)
	}
	return apply(d.Name + ":" + lower.String())
}

// boundsOf is [host.Decl.Bounds], but parses them only once.
func (a *Analysis) boundsOf(d *host.Decl) []*host.Expr {
	bounds, known := a.bounds[d]
	if !known {
		bounds = d.Bounds()
		a.bounds[d] = bounds
	}
	return bounds
}
