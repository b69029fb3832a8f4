package host

import (
	"sync"
	"sync/atomic"

	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// File is the skimmed code of one file.
type File struct {
	Source *source.File
	Stmts  Stmts   // the outermost statements
	Funcs  []*Func // every function with a body, lambdas and contained procedures too, in source order
	Scope  *Scope  // the outermost scope
	Misses []Miss  // in source order
	// Imports holds the lines by which it sees other files, in source order. See also [File.AllImports].
	Imports []*Import
	// Origin is nil unless this is Fortran that was read for another file. For an included file it is the line that
	// includes it, since each such line has its own File.
	Origin  *Import
	Headers *Headers // where look-ups find what the headers of a C or C++ file declare; nil if they are not read
	// ImportsNoVariants says that no header or module that it sees declares a variant, which spares a search of them.
	// It is false if that is not known.
	ImportsNoVariants bool
	// HasThreadLocal says that some declaration in the file has the attribute [ThreadLocal].
	HasThreadLocal bool
	// NoAssumptions says that the file was read without any; see [File.Certain].
	NoAssumptions bool
	// FixedLineLength is the last column that was read in fixed-form Fortran. Zero means 72.
	FixedLineLength int
	// LineLengthGuessed says that no option gave FixedLineLength: the statements seem to run past column 72.
	LineLengthGuessed bool

	fileSlot
	workspace atomic.Pointer[workspace] // nil while it is in use
	sight     sight
	visits    atomic.Int32 // of a header: the files that have come to it; see [File.lentSight]
	isLent    atomic.Bool
	usings    []using   // of a header
	types     *sync.Map // what [Decl.namedType] gives for each *Decl of a header; nil while that may change
	values    sync.Map  // the consteval.Value of each *Decl that has been evaluated
}

// fileParts is what the parser keeps with a file for the module's own use.
type fileParts struct {
	Preprocessor preprocessor // nil for a file that is not preprocessed
	Arena        *arena.Arena // holds the nodes of a tree that is only lent; else nil
	// Tree is the *ast.File of a file that is read for others, and HasDirectives says that there are some in that.
	Tree          any
	HasDirectives bool
	Cuts          cutLog
	// ExceededLines is the bound on "#" lines for which the macros of some include in a header were left out, or 0.
	ExceededLines int
	// SelfContained holds what package flow has found of each *Func.
	SelfContained sync.Map
}

type fileSlot = side.Slot[fileParts]

// Miss is text that looks meant as OpenMP but is not read as its author expects, such as
// "#pragma parallel for", "!omp" or a directive's tail past column 72.
type Miss struct {
	Kind    MissKind
	Span    source.Span
	Message string      // what the compiler does with it, and why
	Fix     *source.Fix // nil if the intent is unclear
}

// MissKind says what a compiler does with a [Miss].
type MissKind uint8

// The kinds of miss.
const (
	IgnoredDirective MissKind = iota + 1 // it is skipped in silence, wholly or in part
	ProseAsCode                          // a remark after the "!$" sentinel is compiled
)

// Func is a function, a lambda or a Fortran program unit that can hold executable statements. The Func of a
// prototype or an interface body has the declaration as its Stmt, and is not among the file's Funcs.
type Func struct {
	Kind FuncKind
	Name string // without any qualifier, as spelled; empty for a lambda
	// Qualifier names the namespaces and classes, or the Fortran module, around the name, as in "a::b".
	Qualifier string
	NameSpan  source.Span
	Stmt      *Stmt   // the definition, whose Body holds the function's statements
	Outer     *Func   // the function that holds this lambda or contained procedure
	Params    []*Decl // one for each parameter; an unnamed one has an empty name
	Variadic  bool    // it takes any number of further arguments
	Template  bool    // it is a template, or inside one
	Pure      bool    // a pure or elemental procedure
	Skipped   bool    // the parser has left out its statements, since no directive depends on them
	// ConstructNames holds each place where a Fortran procedure names one of its constructs, in source order.
	ConstructNames []ConstructName
}

// ConstructName is one appearance of the name of a Fortran construct.
type ConstructName struct {
	Token source.Token
	// Defines says that it opens the construct. Otherwise it ends an else, case, end, exit or cycle statement.
	Defines bool
}

// FuncKind says what sort of function a [Func] is.
type FuncKind uint8

// The kinds of function.
const (
	Procedure FuncKind = iota
	Main               // C's main, or a Fortran main program
	Method             // a C++ member function, as far as can be seen
	Lambda
)
