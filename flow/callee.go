package flow

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/program/procs"
	"github.com/ompfront/ompfront/internal/program/traits"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// This file finds the definition behind a call.

// Without bounds, one call could lead through most of a large program.
const (
	maxHops = 4 // from one file to another, in one chain of calls
	// callAllowance is how many bytes of code are followed below a procedure that a construct calls, and fileAllowance
	// is that for all of a file's calls together.
	callAllowance, fileAllowance = 12 << 10, 32 << 10
	parsesPerWalk                = 4 // how much more cheaply a byte is parsed
)

// bodiesOf returns the definition that a call surely means, if the file has or sees it, and those of its variants.
// If it is not clear what the call means, isClear is false.
func (f *fileFacts) bodiesOf(call host.Call, at *host.Stmt, under *host.Cond) (bodies []*host.Func, isClear bool) {
	if f.procs == nil {
		if f.Host.ImportsNoVariants && !f.declaresVariants() {
			f.procs = procs.New(f.Host)
		} else {
			f.traits = traits.New(f.Host, slices.Collect(f.All()), nil)
			f.procs = f.traits.Index
		}
	}
	callees := f.procs.Callees(call, at)
	if len(callees) != 1 {
		return nil, len(callees) == 0
	} else if f.traits != nil {
		callees = append(f.traits.VariantProcs(callees[0]), callees[0])
	}
	for _, p := range callees {
		compiled := slices.DeleteFunc(slices.Clone(p.Bodies), func(f *host.Func) bool { return f.Stmt.Cond.Excludes(under) })
		if len(compiled) > 1 || len(compiled) == 1 && compiled[0].Kind == host.Lambda {
			return nil, false
		}
		bodies = append(bodies, compiled...)
	}
	return bodies, true
}

func (f *fileFacts) declaresVariants() bool {
	for r := range f.Regions() {
		if name := r.Directive.Name; name.Is(directives.DeclareVariant) || name.Is(directives.BeginDeclareVariant) || r.Directive.Category() == directives.Meta {
			return true
		}
	}
	return false
}

// mayBeFollowed reports whether a call may have one definition that can be found. d declares its name, and may be nil.
// Which method an object has depends on its type, and in C++ a function that nothing declares is the system's.
func mayBeFollowed(call host.Call, d *host.Decl, lang source.Lang) bool {
	if d == nil {
		return call.Name != "" && call.Object == nil && lang != source.CPP
	}
	return call.Object == nil || !lang.IsFortran()
}

// summariesOf returns the summary of the procedure that a call surely means, and those of its variants. There are none
// if it is not seen, or if it is harmless: seen to have no bearing on other threads.
func (w *walker) summariesOf(call host.Call, d *host.Decl) (all []*summary, isHarmless bool) {
	if !mayBeFollowed(call, d, w.lang) {
		return nil, false
	}
	defer w.startCall(call)()
	bodies, isClear := w.facts.bodiesOf(call, w.stmt, w.cond)
	if len(bodies) == 1 && w.isHarmless(call, bodies[0]) {
		w.noteIfLarge(call, bodies[0])
		return nil, !isLarge(bodies[0])
	}
	for _, body := range bodies {
		s := w.summaryOfBody(body)
		if s == nil {
			return nil, false
		}
		all = append(all, s)
	}
	if isExternal := call.Object == nil && call.Qualifier == "" && (d == nil || d.Kind != host.Imported); isClear && isExternal && all == nil {
		if s := w.summaryOfExternal(call); s != nil {
			all = append(all, s)
		}
	}
	return all, false
}

// startCall notes that a call is followed, and gives an outermost one its allowance. It returns the function that ends that.
func (w *walker) startCall(call host.Call) (end func()) {
	leave := w.cuts.follow(call.NameSpan)
	if w.depth > 0 {
		return leave
	}
	granted := min(callAllowance, fileAllowance-w.spent)
	w.allowance = granted
	return func() {
		w.spent += granted - w.allowance
		leave()
	}
}

// unabridged is a file with all its code.
type unabridged struct {
	*ast.File
	funcs map[source.Span]*host.Func // by the places of their names
}

// summaryOfBody returns the summary of a definition that the file has or sees, or nil if its statements cannot be had.
// The parser leaves out those of an imported file, and those that no directive depends on.
func (w *walker) summaryOfBody(f *host.Func) *summary {
	text, isOwn := f.Stmt.Scope.File.Source, f.Stmt.Scope.File == w.File.Host
	if isOwn && !f.Skipped {
		return w.afforded(f, w.File)
	} else if !isOwn && (w.options.Unabridged == nil || !w.mayHop()) {
		return nil
	}
	whole := w.bodies[text]
	if whole == nil {
		if !w.affords(len(text.Text()) / parsesPerWalk) {
			return nil
		}
		whole = &unabridged{funcs: map[source.Span]*host.Func{}}
		if w.bodies[text] = whole; isOwn {
			whole.File = w.reparse(w.File)
		} else {
			whole.File = w.options.Unabridged(text)
		}
		if whole.File != nil {
			for _, f := range whole.Host.Funcs {
				whole.funcs[f.NameSpan] = f
			}
		}
	}
	if f = whole.funcs[f.NameSpan]; f == nil {
		return nil
	} else if isOwn {
		return w.afforded(f, whole.File)
	}
	return w.summaryAcross(f, whole.File)
}

// externalName identifies the calls that mean the same external procedure.
type externalName struct {
	name      string
	arguments int
	cond      *host.Cond
}

// summaryOfExternal returns the summary of a procedure that only another file defines, or nil.
func (w *walker) summaryOfExternal(call host.Call) *summary {
	name := externalName{w.lang.Fold(call.Name), len(call.Expr.Args), w.stmt.Cond}
	s, known := w.definitions[name]
	if known || w.options.Definition == nil || !w.mayHop() || !w.affords(callAllowance/8) {
		return s
	}
	if f, file, isAmbiguous := w.options.Definition(call, w.stmt); f != nil {
		s = w.summaryAcross(f, file)
	} else if isAmbiguous {
		w.cuts.note(call.NameSpan, "`%s` has several definitions, and it is unclear which one is linked", call.Name)
	}
	w.definitions[name] = s
	return s
}

// mayHop reports whether the chain of calls may lead to one more file.
func (w *walker) mayHop() bool {
	if w.hops == maxHops {
		w.cuts.note(w.stmt.Head, "it leads through more than %d files", maxHops)
	}
	return w.hops < maxHops
}

func (w *walker) summaryAcross(f *host.Func, file *ast.File) *summary {
	w.hops++
	defer func() { w.hops-- }()
	return w.afforded(f, file)
}

// afforded returns the summary of a procedure, or nil if the allowance does not last for it.
func (w *walker) afforded(f *host.Func, file *ast.File) *summary {
	if w.summaries[f] == nil && !w.affords(f.Stmt.Span.Len()) {
		return nil
	}
	return w.summaryOf(f, file)
}

// affords takes some bytes from the allowance of the outermost call, and reports whether that had enough. What a
// construct calls itself is always followed, and so is a procedure of a few lines.
func (w *walker) affords(bytes int) bool {
	const fewLines = 256
	if w.depth == 0 || bytes <= fewLines {
		return true
	} else if bytes > w.allowance {
		w.cuts.note(w.stmt.Head, "its callees have more than %d kB of code, or those of the file more than %d kB", callAllowance>>10, fileAllowance>>10)
		return false
	}
	w.allowance -= bytes
	return true
}

// reparse returns a file with all its code, in memory that lasts as long as the analysed file does. It may be nil.
func (a *Analysis) reparse(f *ast.File) *ast.File {
	if reparse := side.Of(f).Reparse; reparse != nil {
		return reparse(f.Source, side.Of(a.file.Host).Arena)
	}
	return nil
}
