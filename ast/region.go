package ast

import (
	"slices"
	"sort"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Region is a directive at its place in a file, with the statements that it governs. A directive that #if
// lines or macros give several readings has one Region for each, with conditions that exclude each other.
// The parser makes them; the zero Region is in no file and governs nothing.
type Region struct {
	Directive *Directive
	// Stmt is the directive's place in the host code. It has the text as written, the scope and the #if condition.
	Stmt *host.Stmt
	// Body holds what the directive governs: in C its statement, after any further directives and labels, and
	// before an end directive all that lies between. Statements of #if arms that exclude the directive are left
	// out. It is empty for a directive that governs nothing.
	Body host.Stmts
	// Subject is the declaration or function that a directive such as "declare simd" is about, or nil.
	Subject *host.Stmt
	// Ends holds the end directives that close the region: at most one, unless #if arms each have their own.
	Ends []*Region
	// Opener is, for an end directive, the first region that it closes; nil if it closes none.
	Opener *Region
	// Parent is the nearest region whose Body holds this one, even from outside a lambda. Where #if arms give
	// several, it is the first; [Region.Contexts] has them all.
	Parent   *Region
	Children []*Region
	// Variants lists what may stand here. An ordinary directive has one: itself. A metadirective has one for
	// each "when" clause, and last its fallback, written or not.
	Variants []Variant

	contextSlot
}

type contextSlot = side.Slot[[]Context]

// Variant is one directive that a [Region] may turn out to be.
type Variant struct {
	When      int        // the number of the "when" clause, from 1; 0 for the fallback and for an ordinary directive
	Clause    *Clause    // the "when" or "otherwise" clause; nil if there is none
	Directive *Directive // nil if it is empty or not written, which means "nothing"
	// Contexts holds those of the region's contexts in which the source alone does not rule the variant out.
	Contexts []Context
}

// Live reports whether the variant can still be chosen.
func (v Variant) Live() bool { return len(v.Contexts) > 0 }

// Contexts returns each way in which constructs may enclose the directive: one for each live variant of a
// metadirective around it, and for each #if reading. Do not change the result.
func (r *Region) Contexts() []Context { return *side.In(&r.contextSlot) }

func (r *Region) stmt() *host.Stmt {
	if r.Stmt == nil {
		return new(host.Stmt)
	}
	return r.Stmt
}

// Func returns the function that holds the directive, or nil.
func (r *Region) Func() *host.Func { return r.stmt().Func() }

// Span returns the span of the directive, its body and its end directives.
func (r *Region) Span() source.Span {
	span := r.stmt().Span.Union(r.Body.Span())
	for _, end := range r.Ends {
		span = span.Union(end.Stmt.Span)
	}
	return span
}

// Eval evaluates an expression of the directive with the names that are visible there.
func (r *Region) Eval(e *Expr) host.Value {
	if e == nil {
		return host.Value{}
	}
	return r.stmt().Eval(e.Tokens)
}

// Assumptions returns what the reading of a part of the directive takes for granted: in the macros that make that
// part, and in the constants that its expressions name.
func (r *Region) Assumptions(part source.Span) []host.Assumption {
	s := r.stmt()
	if s.Pragma == nil || s.Scope == nil {
		return nil
	}
	file := s.Scope.File
	written := slices.Clone(tokensIn(s.Pragma.Written, part))
	for i := range written { // A directive's words are expanded even if a macro made them.
		written[i].Flags &^= source.FromMacro
	}
	all := s.AssumedMacros(written)
	if s.Pragma.FromMacro {
		for _, use := range s.Pragma.Macros {
			tokens := scan.Tokens(nil, file.Source.Slice(use.Span), use.Span.Start, s.Lang())
			all = host.AddAssumptions(all, s.AssumedMacros(tokens)...)
		}
	}
	for _, n := range r.Directive.nodesAt(part) {
		for inner := range Preorder(n) {
			if e, ok := inner.(*Expr); ok && part.Contains(e.Span) {
				all = host.AddAssumptions(all, s.Assumptions(e.Tokens)...)
			}
		}
	}
	return all
}

// nodesAt returns the directive's arguments, and those of its clauses that touch a span. It searches for them, since
// a metadirective is asked once for each of its clauses.
func (d *Directive) nodesAt(span source.Span) []Node {
	nodes := slices.Clone(d.Args)
	first := sort.Search(len(d.Clauses), func(i int) bool { return d.Clauses[i].Span.End >= span.Start })
	for i := first; i < len(d.Clauses) && d.Clauses[i].Span.Start <= span.End; i++ {
		nodes = append(nodes, d.Clauses[i])
	}
	return nodes
}

// Tree parses an expression of the directive with the names that are visible there. It is nil for nil.
func (r *Region) Tree(e *Expr) *host.Expr {
	if e == nil {
		return nil
	}
	return r.stmt().ParseExpr(e.Tokens)
}

// LoopDepth returns the number of nested loops that d asks for here, where d is the region's directive or one
// of its variants, and whether that number is known.
func (r *Region) LoopDepth(d *Directive) (depth int, known bool) {
	return d.LoopDepth(func(e *Expr) (int64, bool) { return r.Eval(e).Int64() })
}

// Loops returns at most depth loops of the nest that the region governs, outermost first. The nest goes on
// where a loop holds exactly one loop, perhaps in a block and beside other code. If #if arms give loops that
// exclude each other, it follows the first.
func (r *Region) Loops(depth int) []*host.Stmt {
	var nest []*host.Stmt
	loop := r.Body.First()
	if loop != nil && loop.Kind == host.Block {
		loop = soleLoop(loop.Body, r.stmt().Cond)
	}
	for ; loop != nil && loop.IsLoop() && len(nest) < depth; loop = soleLoop(loop.Body, r.stmt().Cond) {
		nest = append(nest, loop)
	}
	return nest
}

func soleLoop(body host.Stmts, under *host.Cond) *host.Stmt {
	var first *host.Stmt
	several := false
	body.Inspect(func(s *host.Stmt) bool {
		switch {
		case !s.IsLoop() || s.Cond.Excludes(under):
		case first == nil:
			first = s
		case first.Cond.Implies(s.Cond) && s.Cond.Implies(first.Cond):
			several = true
		}
		return s.Kind == host.Block
	})
	if several {
		return nil
	}
	return first
}
