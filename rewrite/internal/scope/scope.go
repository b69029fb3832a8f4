// Package scope works out the clauses that say explicitly how a construct shares and maps its variables. It chooses
// the clauses and writes no text: package rewrite places them.
//
// [Construct.Lists] gives the data-sharing clauses that default(none) needs, and [Construct.Maps] the map clauses of
// a target construct. Each returns an error, whose text is for users, if what is written could not be sure.
package scope

import (
	"context"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/flow"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// File holds what the constructs of one file share. It is not safe for parallel use.
type File struct {
	ctx     context.Context
	tree    *ast.File
	program *project.Program
	lang    source.Lang
	text    *textfile.Document
	sharing *sharing.Analysis
	flow    *flow.Analysis

	device    *deviceData // nil until it is needed
	variants  *bool       // the same
	functions map[*host.Func]*function
	storage   map[*host.Decl]storage
}

// New returns the analysis of a file. The program may be nil.
func New(ctx context.Context, tree *ast.File, program *project.Program) *File {
	attributes := sharing.New(tree)
	return &File{
		ctx: ctx, tree: tree, program: program, lang: tree.Source.Lang(), text: textfile.New(tree, 0), sharing: attributes,
		flow: flow.New(ctx, tree, flow.Options{Sharing: attributes}.In(ctx, program)), functions: map[*host.Func]*function{},
		storage: map[*host.Decl]storage{},
	}
}

// Construct is a directive, or one variant of a metadirective, in one of its contexts.
type Construct struct {
	*File
	*sharing.Environment
	Region    *ast.Region
	Directive *ast.Directive
	context   ast.Context

	nest *nest // nil until it is needed
}

// Construct returns a variant of a region in one of its contexts.
func (f *File) Construct(r *ast.Region, d *ast.Directive, context ast.Context) *Construct {
	return &Construct{File: f, Environment: f.sharing.Variant(r, d, context), Region: r, Directive: d, context: context}
}

// Entry is one item of a clause that is to be written.
type Entry struct {
	Opening string // the clause's text before its items, such as "shared(" or "map(to: "
	Item    string
	// Test is the #if expression under which alone the item may be listed, or "". Cond is what the parser makes of it.
	Test string
	Cond *host.Cond
}

// Text returns the clauses for some entries. Neighbours with the same opening share a clause.
func Text(entries []Entry) string {
	var text strings.Builder
	for i, e := range entries {
		switch {
		case i == 0:
			text.WriteString(e.Opening)
		case e.Opening == entries[i-1].Opening:
			text.WriteString(", ")
		default:
			text.WriteString(") " + e.Opening)
		}
		text.WriteString(e.Item)
	}
	if len(entries) > 0 {
		text.WriteString(")")
	}
	return text.String()
}

// takesDefault reports whether compilers accept a default clause on a leaf. Only OpenMP 6.0 has one on target.
func takesDefault(leaf directives.Kind) bool {
	return leaf == directives.Parallel || leaf == directives.Teams || leaf == directives.Task || leaf == directives.Taskloop
}

// LacksDefaultNone reports whether a directive could have default(none), and has not.
func LacksDefaultNone(d *ast.Directive) bool {
	return slices.ContainsFunc(d.Name.Leaves(), takesDefault) && !hasDefaultNone(d)
}

func hasDefaultNone(d *ast.Directive) bool {
	clause := d.Clause(directives.ClauseDefault)
	return clause.Keyword() == "none" && len(clause.Modifiers) == 0
}

// statements yields those of the construct that can be compiled with its directive.
func (c *Construct) statements(yield func(*host.Stmt) bool) {
	for s := range c.Region.Body.All() {
		if !s.Cond.Excludes(c.context.Cond) && !yield(s) {
			return
		}
	}
}

// declares reports whether a declaration stands inside the construct.
func (c *Construct) declares(d *host.Decl) bool {
	return d != nil && !d.Has(host.Implicit) && c.tree.Host.Declares(d, c.Region.Body.Span())
}

// lookup returns what a name, which may be qualified, stands for at a statement.
func lookup(s *host.Stmt, name string) *host.Decl {
	return s.DeclOf(&host.Expr{Kind: host.NameExpr, Name: name, Tokens: []source.Token{nameAt(s, name)}})
}

func nameAt(s *host.Stmt, name string) source.Token {
	return source.Token{Text: name, Kind: source.Ident, Span: source.Span{Start: s.Span.Start, End: s.Span.Start}}
}

// Accesses returns the uses of a variable, less those in the shared clauses of nested constructs, which do nothing to it.
func Accesses(v *sharing.Variable) []sharing.Use {
	isShared := func(use sharing.Use) bool { return use.Clause != nil && use.Clause.Kind == directives.ClauseShared }
	if !slices.ContainsFunc(v.Uses, isShared) {
		return v.Uses
	}
	return slices.DeleteFunc(slices.Clone(v.Uses), isShared)
}

// Access returns all that a construct's uses do to a variable.
func Access(v *sharing.Variable) (access host.Access) {
	for _, use := range Accesses(v) {
		access |= use.Access
	}
	return access
}

// isScalar reports whether a variable surely is one number or truth value.
func isScalar(d *host.Decl) bool {
	return d != nil && isArithmetic(d.Type) && !d.Has(host.Array|host.Pointer|host.Allocatable|host.Optional)
}

func isArithmetic(t host.Type) bool {
	return t == host.Integer || t == host.Real || t == host.Complex || t == host.Logical
}

// tokensAt returns the tokens of some text, as if it stood at a statement.
func (f *File) tokensAt(s *host.Stmt, text string) []source.Token {
	tokens := scan.Tokens(nil, text, 0, f.lang)
	for i := range tokens {
		tokens[i].Span = nameAt(s, "").Span
	}
	return tokens
}

func (c *Construct) line(s *host.Stmt) int { return c.tree.Source.Line(s.Span.Start) }
