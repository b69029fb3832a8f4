package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// This file spares the walk the constructs that cannot have a race. Most store only into their own variables and into
// each iteration's own element, and to follow them would cost many times more than to parse them.

// Follows reports whether a region of the file is understood. One is not if a macro with several definitions makes it
// along with statements: which of those go with which directive is not sure.
func (a *Analysis) Follows(r *ast.Region) bool {
	return r != nil && r.Stmt != nil && a.file != nil && !a.factsOf(a.file).isForked(r)
}

func (f *fileFacts) isForked(r *ast.Region) bool {
	if !r.Stmt.Pragma.FromMacro {
		return false
	}
	if f.forked == nil {
		f.forked = map[source.Pos]bool{}
		first, varies := map[source.Pos]*host.Cond{}, map[source.Pos]bool{}
		for other := range f.Regions() {
			at := other.Stmt.Span.Start
			if cond, known := first[at]; known && cond != other.Stmt.Cond {
				varies[at] = true
			}
			first[at] = other.Stmt.Cond
		}
		for s := range f.Host.Stmts.All() {
			if s.Kind != host.Directive && varies[s.Span.Start] {
				f.forked[s.Span.Start] = true
			}
		}
	}
	return f.forked[r.Stmt.Span.Start]
}

// MayRace reports whether a region may have a race or a divergence. It is much cheaper than to follow its function:
// it looks at the form of the region, and then at a sketch of the function that holds little else.
func (a *Analysis) MayRace(r *ast.Region) bool {
	if !a.isSuspect(r) {
		return false
	}
	f := r.Func()
	if f == nil || a.makesTasks(r) {
		return true
	} else if a.racing[f] == nil && a.procedures[f] == nil {
		a.racing[f] = a.racingInSketch(f)
	}
	return a.racing[f] == nil || a.racing[f][r]
}

// racingInSketch returns the regions that have a race or a divergence in the sketch of a function.
func (a *Analysis) racingInSketch(f *host.Func) map[*ast.Region]bool {
	a.steps = 0
	brief := &memory{arena: new(arena.Arena)}
	defer brief.arena.Release()
	w := a.walk(f, a.file, asSketch, brief)
	sketch, racing := w.Procedure, map[*ast.Region]bool{}
	w.end()
	for _, c := range sketch.Constructs {
		if len(c.Calls) == 0 && !c.isTask() && a.isSuspect(c.Region) && (len(sketch.Races(c)) > 0 || len(divergencesIn(sketch.EventsIn(c))) > 0) {
			racing[c.Region] = true
		}
	}
	return racing
}

func (a *Analysis) makesTasks(r *ast.Region) bool {
	makes, known := a.tasking[r]
	if !known {
		makes = slices.ContainsFunc(r.Variants, func(v ast.Variant) bool { return v.Directive != nil && (&Construct{Directive: v.Directive}).isTask() })
		a.tasking[r] = makes
	}
	return makes
}

// sketched returns the statements outside constructs that the sketch of a function has: those that hold a suspect
// region, and the ones before them that may give a subscript or a pointer its value.
func (a *Analysis) sketched(f *host.Func) map[*host.Stmt]bool {
	kept := map[*host.Stmt]bool{}
	var keep func(list host.Stmts) (holds bool)
	keep = func(list host.Stmts) (holds bool) {
		for _, s := range slices.Backward(list) {
			if s.Kind == host.Directive && a.holdsSuspect(a.file.RegionOf(s)) || keep(s.Body) {
				kept[s], holds = true, true
			} else if holds && givesValue(s) {
				kept[s] = true
			}
		}
		return holds
	}
	keep(f.Stmt.Body)
	return kept
}

// givesValue reports whether a statement may declare or set a variable that a subscript, a test or a pointer rests on.
// It goes by the first tokens, since most statements need not be parsed for that.
func givesValue(s *host.Stmt) bool {
	if s.Kind != host.Simple || !s.Lang().IsFortran() {
		return s.Kind == host.Simple || s.Kind == host.Declaration
	}
	tokens := scan.Run(s.Tokens())
	if !tokens.Is(1, "=") {
		return tokens.Is(1, "=>")
	}
	d := s.Scope.Lookup(tokens[0].Text, s.Span.Start)
	return d == nil || d.Type != host.Real && d.Type != host.Complex
}

func (a *Analysis) holdsSuspect(r *ast.Region) bool {
	return len(r.Children) > 0 || len(r.Body) > 0 && a.isSuspect(r)
}

// isSuspect reports whether the form of a region leaves room for a race or a divergence.
func (a *Analysis) isSuspect(r *ast.Region) bool {
	if !a.Follows(r) {
		return false
	}
	suspect, known := a.suspects[r]
	if !known {
		isPlain := len(r.Children) == 0 && len(r.Variants) == 1 && r.Variants[0].Directive == r.Directive && r.Variants[0].Live() && !a.makesTasks(r)
		suspect = !isPlain || a.reachesOut(r)
		a.suspects[r] = suspect
	}
	return suspect
}

// reachesOut reports whether a construct may write what its workers share, other than an element that the counters of
// its loops pick, and that no other iteration uses.
func (a *Analysis) reachesOut(r *ast.Region) bool {
	stores := false
	facts, body := a.factsOf(a.file), r.Body.Span()
	for s := range r.Body.All() {
		uses, calls := facts.sharing.Uses(s), s.Calls()
		handsOn := s.Expr().Is(host.AssignExpr, "=>") || s.Kind == host.Construct || slices.ContainsFunc(s.Decls, isWritablePointer) || slices.ContainsFunc(uses, func(use host.Use) bool {
			return use.Access&host.Write != 0 && !use.Part && use.Decl != nil && isWritablePointer(use.Decl)
		})
		for _, call := range calls {
			d := s.DeclOf(call.Expr.X.Unparen())
			if s.Lang().IsFortran() {
				if isCallStatement(s, call) || !host.IsIntrinsic(s.Lang().Fold(call.Name)) {
					return true
				}
			} else if routines, _ := routineIndex(); routines[call.Name] != nil || replaceableRoutine(call) != nil {
				handsOn = handsOn || routines[call.Name] == nil || strings.ContainsAny(routines[call.Name].arguments, "wu")
			} else if mayBeFollowed(call, d, s.Lang()) && (d == nil || d.Kind == host.FuncName) {
				bodies, isClear := facts.bodiesOf(call, s, s.Cond)
				if !isClear || len(bodies) == 0 && call.Object != nil {
					continue
				} else if len(bodies) != 1 || !a.isSelfContained(bodies[0]) {
					return true
				}
				a.noteIfLarge(call, bodies[0])
				handsOn = handsOn || slices.ContainsFunc(bodies[0].Params, isWritablePointer)
			}
		}
		for _, use := range uses {
			d := use.Decl
			if d == nil || !d.IsVariable() || a.file.Host.Declares(d, body) && !d.Has(host.Static) {
				continue
			}
			isObject := slices.ContainsFunc(calls, func(c host.Call) bool { return c.Object == use.Expr || c.Expr.X == use.Expr })
			givesAddress := handsOn && !isObject && (use.Access&host.Escape != 0 || d.Has(host.Pointer|host.Array) && !use.Part || d.Pointers > 1 || s.Lang().IsFortran())
			if use.Access&host.Write != 0 {
				stores = true
			} else if (givesAddress || isContainer(d) && isObject) && !isReadOnly(d) {
				return true
			}
		}
	}
	return stores && !facts.storesApart(r)
}

// storesApart reports whether each variable that a construct writes is private, or has the counters of the construct's
// loops as its subscripts, in the same places at each use.
func (f *fileFacts) storesApart(r *ast.Region) bool {
	d := r.Directive
	var counters []*host.Decl
	// A combined construct may repeat its loop in each team.
	if d.Category() == directives.Looping && (!d.Name.Has(directives.Teams) || d.Name.Has(directives.Distribute) || d.Name.Has(directives.Loop)) {
		depth, _ := r.LoopDepth(d)
		for _, loop := range r.Loops(max(depth, 1)) {
			head := loop.Loop().Var
			counters = append(counters, loop.Scope.Lookup(head.Text, head.Span.Start))
		}
	}
	for _, v := range f.variables(r, r.Variants[0]) {
		if v.Decl == nil || v.Local && !v.Decl.Has(host.Static) {
			continue
		}
		isAlias := v.Decl.Kind == host.Associate || v.Decl.Kind == host.Variable && v.Decl.Has(host.Pointer|host.Reference) && v.Decl.Scope.Func != nil
		if isAlias {
			return false
		} else if v.Attribute.IsPrivate() && (v.How != sharing.Implicit || !d.Name.Has(directives.Simd)) && !v.Decl.Has(host.Pointer) {
			continue
		}
		places, written := map[string]string{}, map[string]bool{}
		for _, use := range v.Uses {
			members, place := placeOf(use, counters)
			if other, known := places[members]; known && other != place {
				place = ""
			}
			places[members], written[members] = place, written[members] || use.Access&host.Write != 0
		}
		for members, place := range places {
			_, isAlsoWhole := places[""]
			isCounter := members == "" && slices.Contains(counters, v.Decl)
			if written[members] && !isCounter && (place == "" || members != "" && isAlsoWhole) {
				return false
			}
		}
	}
	return true
}

// placeOf returns the members on a use's path, and which of its subscripts each counter is. That is "" if one is none.
func placeOf(use sharing.Use, counters []*host.Decl) (members, place string) {
	var subscripts []*host.Expr
	for _, step := range use.Path() {
		if step.Kind == host.MemberExpr {
			members += "." + use.Stmt.Lang().Fold(step.Name)
		}
		subscripts = append(subscripts, step.Args...)
	}
	for _, counter := range counters {
		i := slices.IndexFunc(subscripts, func(e *host.Expr) bool {
			return counter != nil && e.Is(host.NameExpr) && use.Stmt.Lang().SameName(e.Name, counter.Name) && use.Stmt.DeclOf(e) == counter
		})
		if i < 0 {
			return members, ""
		}
		place += string(rune('a' + i))
	}
	return members, place
}

// isReadOnly reports whether nothing can be written through a declaration: it is constant, or points to what is.
func isReadOnly(d *host.Decl) bool {
	return d.Pointers <= 1 && (d.Has(host.Const) && d.Pointers == 0 || strings.HasPrefix(d.TypeText(), "const ") || strings.HasSuffix(d.TypeText(), " const"))
}

// isWritablePointer reports whether a variable may give access for writing to what it is set to.
func isWritablePointer(d *host.Decl) bool {
	isAuto := d.Type == host.UnknownType && d.TypeName == ""
	return (d.Has(host.Pointer|host.Reference) || d.Has(host.Array) && d.Kind == host.Parameter || isAuto) && !isReadOnly(d)
}
