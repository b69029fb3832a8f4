package host

import (
	"math/big"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host/internal/consteval"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/source"
)

// place is where the names of an expression are looked up.
type place struct {
	scope *Scope // nil if there is none
	pos   source.Pos
	cond  *Cond
	lang  source.Lang
}

// evaluator gives names their values.
type evaluator struct {
	reader *File // that holds the expression, or for which that is read; nil if there is none
	given  func(name string) *big.Int
	known  map[*Decl]consteval.Value // Unknown while a declaration is being evaluated, which ends cycles
	depth  int
	visit  func(*Decl) // if not nil, is told of each declaration that is evaluated
	narrow bool        // long has 32 bits
	macro  cond.Macros // set in an #if
}

// runtimeConstants are the names in omp.h and omp_lib that have one value in the specification.
var runtimeConstants = map[string]int64{
	"omp_initial_device": -1,
	"omp_sync_hint_none": 0, "omp_sync_hint_uncontended": 1, "omp_sync_hint_contended": 2,
	"omp_sync_hint_nonspeculative": 4, "omp_sync_hint_speculative": 8,
	"omp_lock_hint_none": 0, "omp_lock_hint_uncontended": 1, "omp_lock_hint_contended": 2,
	"omp_lock_hint_nonspeculative": 4, "omp_lock_hint_speculative": 8,
	"omp_sched_static": 1, "omp_sched_dynamic": 2, "omp_sched_guided": 3, "omp_sched_auto": 4,
}

func (e *evaluator) eval(expr []source.Token, at place) consteval.Value {
	if at.scope != nil {
		// A macro whose value is open stays a name, and is then Unknown.
		if expanded, ok := at.scope.expand(expr, at.cond); ok {
			expr = expanded
		}
	}
	w := takeScratch()
	defer putScratch(w)
	p := exprParser{tokens: e.sized(expr), lang: at.lang, workspace: w}
	if at.scope != nil {
		p.stmt = &Stmt{Scope: at.scope, Cond: at.cond}
	}
	v := e.tree(p.whole(), at)
	if p.fault.Wanted != "" {
		return consteval.Value{Needs: v.Needs}
	}
	return v
}

// lookup returns the declarations that a name may stand for.
func (at place) lookup(name string) []*Decl { return at.scope.visible(name, at.pos, at.cond) }

// givenValue returns the value that the caller gives a name, which is Unknown if it gives none.
func (e *evaluator) givenValue(name string) consteval.Value {
	if e.given != nil {
		if n := e.given(strings.TrimPrefix(name, "::")); n != nil {
			return consteval.Value{Kind: consteval.Constant, Int: n}
		}
	}
	return consteval.Value{}
}

func (e *evaluator) name(name string, at place) consteval.Value {
	if v := e.givenValue(name); v.Kind == consteval.Constant {
		return v
	}
	decls := at.lookup(name)
	if qualifier, _, qualified := strings.Cut(name, "::"); qualified && qualifier != "" && e.name(qualifier, at).Kind == consteval.Dependent {
		return consteval.Needing(consteval.Dependent, name)
	}
	if len(decls) == 0 || decls[0].Kind == Imported {
		return undeclared(name, at.lang)
	}
	return e.agreed(name, decls)
}

// agreed returns the value that all the declarations give a name.
func (e *evaluator) agreed(name string, decls []*Decl) consteval.Value {
	if isDefined := func(d *Decl) bool { return !d.Init.IsZero() }; len(decls) > 1 && slices.ContainsFunc(decls, isDefined) {
		decls = slices.DeleteFunc(slices.Clone(decls), func(d *Decl) bool { return d.Has(Extern) && !isDefined(d) })
	}
	v := e.decl(decls[0])
	for i, d := range decls[1:] {
		other := e.decl(d)
		if i >= maxRivals || other.Kind != v.Kind || v.Int != nil && v.Int.Cmp(other.Int) != 0 {
			return consteval.Needing(consteval.Unknown, name)
		}
	}
	return v
}

func undeclared(name string, lang source.Lang) consteval.Value {
	if n, ok := runtimeConstants[lang.Fold(name)]; ok {
		return consteval.Int(n)
	}
	if name == "this" && lang == source.CPP {
		return consteval.Needing(consteval.RunTime, name)
	}
	return consteval.Needing(consteval.Unknown, name)
}

// mayFold reports whether a name with arguments may be constant. A Fortran scalar there may be an intrinsic
// function that was given a type.
func mayFold(d *Decl, lang source.Lang) bool {
	if lang.IsFortran() && d.Kind == Variable {
		return !d.Has(Array)
	}
	return d.Has(Constexpr) || d.Kind != FuncName && !d.IsVariable()
}

// decl returns the value of a declared name, and remembers it.
func (e *evaluator) decl(d *Decl) consteval.Value {
	if v, ok := e.recall(d); ok {
		return v
	}
	v := consteval.Needing(consteval.Unknown, d.Name)
	if e.depth > limit.Statements {
		return v
	}
	if e.known == nil {
		e.known = map[*Decl]consteval.Value{}
	}
	if e.known[d] = v; e.visit != nil {
		e.visit(d)
	}
	e.depth++
	v = e.compute(d)
	e.depth--
	if e.known[d] = v; e.given == nil {
		e.reader.values.Store(d, v)
	}
	return v
}

func (e *evaluator) recall(d *Decl) (v consteval.Value, ok bool) {
	if shared, ok := e.reader.values.Load(d); ok && e.given == nil {
		return shared.(consteval.Value), true
	}
	v, ok = e.known[d]
	return v, ok
}

func (e *evaluator) compute(d *Decl) consteval.Value {
	kind := consteval.Unknown
	switch {
	case d.Kind == TemplateParameter:
		kind = consteval.Dependent
	case d.Kind == Enumerator && d.Init.IsZero():
		return e.implicitEnumerator(d)
	case d.Kind == Enumerator || d.Kind == NamedConstant || d.IsVariable() && isFixed(d):
		v := e.initializer(d)
		if v.Kind != consteval.RunTime && v.Kind != consteval.Unknown {
			return v
		}
		if d.IsVariable() && !d.Has(Constexpr) {
			kind = v.Kind
		}
	case d.Has(Implicit) && mayHide(d.Scope):
	case d.IsVariable():
		kind = consteval.RunTime
	}
	return consteval.Needing(kind, d.Name)
}

// isFixed reports whether a C or C++ variable keeps the value of its initializer.
func isFixed(d *Decl) bool {
	if d.Scope.File.Source.Lang().IsFortran() || d.Kind == Parameter || d.Has(Volatile) {
		return false
	}
	return d.Has(Constexpr) || d.Has(Const) && !d.Has(Pointer|Reference|Extern) && (d.Kind == Variable || d.Has(Static))
}

// mayHide reports whether a name that looks implicitly typed may be declared out of sight.
func mayHide(s *Scope) bool {
	for ; s != nil; s = s.Outer {
		if s.Open {
			return true
		}
	}
	return false
}

// implicitEnumerator counts on from the enumerator before, unless an #if or a macro may hide some.
func (e *evaluator) implicitEnumerator(d *Decl) consteval.Value {
	gap := source.Span{Start: d.Span.Start, End: d.Span.Start}
	if d.Previous != nil {
		gap.Start = d.Previous.Span.End
	} else if d.Stmt != nil {
		gap.Start = d.Stmt.Span.Start
	}
	if file := d.Scope.File; holdsPreprocessorLine(file.Source.Slice(gap)) || d.Stmt != nil && d.Stmt.Partial ||
		file.HasMacro(d.Name) {
		return consteval.Needing(consteval.Unknown, d.Name)
	}
	if d.Previous == nil {
		return consteval.Int(0)
	}
	// Going forward through those not yet known keeps a long list from being a deep recursion.
	var earlier []*Decl
	for p := d.Previous; p != nil; p = p.Previous {
		if _, known := e.recall(p); known {
			break
		}
		earlier = append(earlier, p)
	}
	for _, p := range slices.Backward(earlier) {
		e.decl(p)
	}
	v := e.decl(d.Previous)
	if v.Kind == consteval.Constant {
		v.Int = new(big.Int).Add(v.Int, big.NewInt(1))
	}
	return v
}

func holdsPreprocessorLine(text string) bool { return strings.Contains(text, "#") }

func (e *evaluator) initializer(d *Decl) consteval.Value {
	file := d.Scope.File.Source
	if d.Init.IsZero() || d.Has(Array) || d.Type == Aggregate || holdsPreprocessorLine(file.Slice(d.Init)) {
		return consteval.Value{}
	}
	v := e.eval(d.tokensIn(nil, d.Init), e.reader.placeOf(d, d.Init.End))
	switch {
	case v.Kind == consteval.Constant && (d.Type == Real || d.Type == Complex):
		return consteval.Value{Kind: consteval.OtherLiteral}
	case v.Kind == consteval.OtherLiteral && (d.Type == Integer || d.Type == UnknownType):
		return consteval.Value{}
	case d.IsVariable():
		return consteval.Convert(e.sized(d.tokensIn(nil, d.TypeSpan)), v)
	}
	return v
}
