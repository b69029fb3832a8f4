package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// This file spares the walk the C and C++ functions that cannot bear on a race.

// largeBytes is the size of a function with some hundreds of lines, such as an unrolled kernel.
const largeBytes = 8 << 10

func isLarge(f *host.Func) bool { return f.Stmt.Span.Len() > largeBytes }

// noteIfLarge records a call that is passed over without a look at what its callee calls.
func (a *Analysis) noteIfLarge(call host.Call, callee *host.Func) {
	if isLarge(callee) {
		defer a.cuts.follow(call.NameSpan)()
		a.cuts.note(call.NameSpan, "`%s` is larger than %d kB", call.Name, largeBytes>>10)
	}
}

// isHarmless reports whether a call can reach nothing that threads share, and gives no subscript.
func (w *walker) isHarmless(call host.Call, f *host.Func) bool {
	const longestHelper = 400 // bytes of a function that may just compute an index
	mayGiveIndex := f.Stmt.Span.Len() < longestHelper && len(f.Stmt.Decls) > 0 && f.Stmt.Decls[0].Type == host.Integer
	if w.lang.IsFortran() || mayGiveIndex || !w.isSelfContained(f) {
		return false
	}
	team := w.innermostTeam()
	for i, arg := range arguments(call.Expr, f) {
		param := f.Params[i]
		if arg == nil || !param.Has(host.Pointer|host.Reference|host.Array) || isLarge(f) && param.Pointers == 0 && (param.Type == host.Aggregate || param.Type == host.UnknownType) {
			continue
		}
		l := w.locate(arg)
		if !param.Has(host.Reference) {
			l = w.pointee(arg)
		}
		v := l.Variable
		if v == nil || team != nil && !team.Shares(v) || team == nil && v.heap && !v.allocated {
			continue
		}
		// What it only reads matters if the construct changes that.
		if changed := w.contents[part{v, ""}]; !isReadOnly(param) || team == nil && f.Stmt.Span.Len() < longestHelper || team != nil && changed.born > team.frame.start {
			return false
		}
	}
	return true
}

// isSelfContained reports whether a C function surely reaches nothing but its arguments: neither it nor what it calls
// names a static variable or OpenMP, or changes a member. It reads just the names, so the function need not have been parsed.
// What a large function calls is not asked.
func (a *Analysis) isSelfContained(f *host.Func) bool {
	verdicts := &side.Of(f.Stmt.Scope.File).SelfContained // those of a header serve all who include it
	if verdict, known := verdicts.Load(f); known {
		return verdict.(bool)
	} else if isRecursive := a.examined[f]; isRecursive || f.Kind == host.Lambda || a.depth == maxCallDepth {
		return false
	}
	a.examined[f] = true
	a.depth++
	verdict := a.namesOnlyItsOwn(f)
	a.depth--
	verdicts.Store(f, verdict)
	return verdict
}

func (a *Analysis) namesOnlyItsOwn(f *host.Func) bool {
	seen, text := map[string]bool{}, f.Stmt.Scope.File.Source.Slice(f.Stmt.Span)
	for name, next := range f.Stmt.Scope.File.Mentions(source.Span{Start: f.NameSpan.End, End: f.Stmt.Span.End}) {
		if name == "static" && next != "const" || name == "omp" && next != "parallel" || name == "_Pragma" || strings.HasPrefix(name, "omp_") {
			return false
		}
		mayWrite := next != "==" && next != "!=" && next != "<=" && next != ">=" && strings.HasSuffix(next, "=") || slices.Contains(changingTokens, next) ||
			!isLarge(f) && (strings.Contains(text, "++"+name) || strings.Contains(text, "--"+name))
		if seen[name] && (!mayWrite || f.Kind != host.Method) {
			continue
		}
		seen[name] = true
		switch d := f.Stmt.Scope.Lookup(name, f.Stmt.Span.End-1); {
		case d == nil, d.Scope.Func == f, d.Kind == host.Member && !d.Has(host.Static) && !mayWrite:
		case d.IsVariable() && !d.Has(host.Const):
			return false
		case d.Kind == host.FuncName && !isLarge(f) && (d.Func == nil || d.Func.Stmt == nil || d.Func.Stmt.Kind != host.Function || !a.isSelfContained(d.Func)):
			return false
		}
	}
	return true
}

// changingTokens holds those, besides the assignments, that may follow a variable which is changed.
var changingTokens = []string{"++", "--", "[", ".", "->"}
