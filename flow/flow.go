// Package flow tells what code does, without running it: what each procedure reads and writes, through the
// procedures that it calls, and which of those accesses can happen at the same time.
//
// [New] makes the analysis of a file. [Analysis.Procedure] follows one function with symbolic values, and gives its
// events and its flow graph. [Procedure.Races] gives the data races of a construct, each with the two accesses that
// are its witness, and [Analysis.Stale] the reads of data that is not fresh on the device or on the host. [Of] makes
// the analysis of a file of a project, which follows calls into the other files.
//
// Precision comes first: what is not known gives no race. Distinct pointers and dummy arguments are taken not to
// overlap, unless the code shows that they do. No result depends on how a name is spelled, apart from the names
// of the standard libraries' routines and those in [Options].
package flow

import (
	"context"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/program/procs"
	"github.com/ompfront/ompfront/internal/program/traits"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// Options tells an analysis about the code outside its file. The zero value knows none.
type Options struct {
	// Definition returns the definition, in another file, of the external procedure that a statement calls. It returns
	// nil if there is none, or if there are several and it is unclear which one is linked.
	Definition func(call host.Call, at *host.Stmt) (f *host.Func, in *ast.File, isAmbiguous bool)
	// Unabridged returns a header or a module's file with all its code, or nil.
	Unabridged func(imported *source.File) *ast.File
	// MapsElsewhere reports whether another file of the program may put data on a device for a while. If it is
	// nil, none does.
	MapsElsewhere func() bool
	// Sharing, if not nil, is the file's own data-sharing analysis, so that it is not done twice.
	Sharing *sharing.Analysis
	// Locks and Unlocks name the routines that take and release a lock, and ThreadNumbers those that return the
	// thread's number, where their definitions cannot be seen.
	Locks, Unlocks, ThreadNumbers []string
}

// Analysis answers for the functions of one file. It works on demand and keeps what it finds, so it is not safe for
// parallel use, and its results must not be changed.
type Analysis struct {
	ctx     context.Context
	file    *ast.File
	options Options

	files            map[*ast.File]*fileFacts
	procedures       map[*host.Func]*Procedure
	suspects         map[*ast.Region]bool
	racing           map[*host.Func]map[*ast.Region]bool // see racingInSketch
	summaries        map[*host.Func]*summary
	bodies           map[*source.File]*unabridged
	definitions      map[externalName]*summary
	examined         map[*host.Func]bool  // those that isSelfContained has begun with
	unseenSpecifiers map[*host.Stmt]bool  // see hasUnseenSpecifier
	tasking          map[*ast.Region]bool // see makesTasks
	bounds           map[*host.Decl][]*host.Expr
	atomics          map[*host.Decl]bool // see hasAtomicType
	constants        map[constantKey]poly
	statics          map[staticName]*Variable
	lasting          memory    // of all walks but sketches
	meanings         *meanings // nil before the first walk
	cuts             cutLog
	serial           uint64 // makes the hash of each new symbol and variable
	visits           int    // numbers the calls of rollBack and merge
	steps            int    // statements and events so far
	allowance, spent int    // bytes of code that may still be followed for the present call, and those of earlier calls
	depth, hops      int    // of the calls that are being followed: all, and those to another file
}

// fileFacts is what the analysis keeps for each file that it reaches.
type fileFacts struct {
	*ast.File
	sharing *sharing.Analysis
	procs   *procs.Index // made when a call is first followed
	traits  *traits.File // made with that, if there may be variants

	attributes   map[*ast.Directive][]*sharing.Variable
	forked       map[source.Pos]bool // see isForked
	sharesMemory *bool               // nil until it is asked for
	mappers      map[*host.Func]bool // the functions that put data on a device for a while
}

// New returns the analysis of a file. If ctx ends, its results are Incomplete.
func New(ctx context.Context, file *ast.File, opts Options) *Analysis {
	a := &Analysis{
		ctx: ctx, file: file, options: opts, files: map[*ast.File]*fileFacts{}, procedures: map[*host.Func]*Procedure{},
		bodies: map[*source.File]*unabridged{}, definitions: map[externalName]*summary{}, examined: map[*host.Func]bool{},
		bounds: map[*host.Decl][]*host.Expr{}, unseenSpecifiers: map[*host.Stmt]bool{}, tasking: map[*ast.Region]bool{},
		racing: map[*host.Func]map[*ast.Region]bool{}, suspects: map[*ast.Region]bool{}, summaries: map[*host.Func]*summary{}, statics: map[staticName]*Variable{},
		constants: map[constantKey]poly{}, atomics: map[*host.Decl]bool{},
	}
	if file != nil && file.Host != nil {
		a.lasting.arena = side.Of(file.Host).Arena
	}
	return a
}

func (a *Analysis) factsOf(f *ast.File) *fileFacts {
	if a.files[f] == nil {
		a.files[f] = &fileFacts{File: f, attributes: map[*ast.Directive][]*sharing.Variable{}, sharing: a.options.Sharing}
		if f != a.file || a.options.Sharing == nil {
			a.files[f].sharing = sharing.New(f)
		}
	}
	return a.files[f]
}

// variables returns those of a construct, with their attributes in its first context.
func (f *fileFacts) variables(r *ast.Region, v ast.Variant) []*sharing.Variable {
	all, known := f.attributes[v.Directive]
	if !known {
		all = f.sharing.Variant(r, v.Directive, v.Contexts[0]).Variables
		f.attributes[v.Directive] = all
	}
	return all
}

// Procedure returns what a function of the file does. For nil it follows the statements outside any function, which
// a file that is made to be included has.
func (a *Analysis) Procedure(f *host.Func) *Procedure {
	if a.file == nil || a.file.Host == nil {
		return new(Procedure)
	}
	if a.procedures[f] == nil {
		a.steps = 0
		w := a.walk(f, a.file, inFull, &a.lasting)
		a.procedures[f] = w.Procedure
		w.end()
	}
	return a.procedures[f]
}

func (a *Analysis) nextHash() uint64 {
	a.serial++
	return mix(a.serial, a.serial)
}
