package syntax

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/codes"
)

// check holds the directive's clauses to the tables. For plain, see [reader.clauses].
func (r *reader) check(plain bool) {
	d := r.d
	partial := !plain && r.checkClauses()
	for _, k := range d.Name.Leaves() {
		for g := range k.Groups() {
			r.checkGroup(k, g, partial || d.Name.IsEnd())
		}
	}
	r.checkArguments(partial)
	if len(d.Clauses) > 0 && !r.fortran && !partial && (d.Name.Has(directives.Teams) || d.Name.Has(directives.Target)) {
		r.checkExtents()
	}
}

// checkExtents reports a list in num_teams or thread_limit that has no dims modifier. Flang takes that, and so does
// Clang beside ompx_bare.
func (r *reader) checkExtents() {
	for _, c := range r.d.Clauses {
		isExtent := c.Kind == directives.ClauseNumTeams || c.Kind == directives.ClauseThreadLimit
		if isExtent && len(c.Args) > 1 && c.Modifier(directives.ModDims) == nil && c.Modifier(0) == nil && !r.d.Broken {
			r.errorf(codes.Syntax, c.Span, "`%s` takes a list only with `dims(%d):` before it, or beside `ompx_bare`", c.Kind, len(c.Args))
		}
	}
}

// checkClauses reports the clauses that are not allowed or not unique, and whether any could not be read.
func (r *reader) checkClauses() (partial bool) {
	d := r.d
	// A word that is not in the tables may do the job of any clause and, straight after the name, be more of the name.
	partial = d.Has(0)
	nameIsSure := !partial || !mayNameLeaf(d.Clauses[0])
	var buffer [8]*ast.Clause
	unique := buffer[:0]
	for _, c := range d.Clauses {
		switch usage := d.Name.Usage(c.Kind); {
		case c.Kind == 0:
		case usage.History().Added == 0 && c.Kind == directives.ClauseAllocate && d.Name.Is(directives.Simd):
			r.llvmOnly(codes.ClauseNotAllowed, c.NameSpan, "`allocate` on `simd`")
		case usage.History().Added == 0:
			if nameIsSure {
				r.notAllowed(c)
			}
		default:
			if m := c.Modifier(directives.ModDirectiveName); m != nil && nameIsSure {
				r.checkDirectiveName(c, m)
			}
			if usage.Unique() && !d.Name.Is(directives.Depobj) && r.isFirst(c, unique) {
				unique = append(unique, c)
			}
		}
	}
	return partial
}

func isExtension(c *ast.Clause) bool {
	_, ok := c.Args[0].(*ast.Extension)
	return ok
}

// mayNameLeaf reports whether a clause is an unseen macro, or an unknown word with no arguments.
func mayNameLeaf(c *ast.Clause) bool {
	if c.Kind != 0 {
		return false
	}
	_, opaque := c.Args[0].(*ast.Opaque)
	return opaque || c.Span == c.NameSpan && !isExtension(c)
}

func (r *reader) notAllowed(c *ast.Clause) {
	name := r.d.Name
	r.errorf(codes.ClauseNotAllowed, c.NameSpan, "`%s` does not take `%s`", name, c.Kind)
	diagnostic := r.latest()
	var takers []string
	for k := range c.Kind.Directives() {
		if k.In(r.lang) {
			takers = append(takers, directives.NameOf(r.lang, k).String())
		}
	}
	const mostListed = 4
	switch {
	case name.IsEnd() && name.Opener().Allows(c.Kind):
		diagnostic.Message += "; put it on " + quote(name.Opener().String())
	case c.Kind == directives.ClauseNowait && name.Has(directives.Parallel):
		diagnostic.Message += "; a parallel region always ends with a barrier"
	case len(takers) <= mostListed && !slices.ContainsFunc(name.Leaves(), func(k directives.Kind) bool { return k.Allows(c.Kind) }):
		diagnostic.Message += ", which is a clause of " + oneOf(slices.Values(takers))
	}
}

// mostModifiers is more than a valid clause can have. Longer lists are not searched again for each other clause.
const mostModifiers = 16

// isFirst reports whether no earlier clause does the job of one that must be unique. If one does, that is an error.
func (r *reader) isFirst(c *ast.Clause, earlier []*ast.Clause) bool {
	if len(c.Modifiers) > mostModifiers || c.Modifier(0) != nil {
		return false // it has an error, or a macro may name another leaf
	}
	for _, e := range earlier {
		if e.Kind != c.Kind || !overlap(e, c) {
			continue
		}
		switch on, category := cmp.Or(c.DirectiveName(), e.DirectiveName()), c.ModifierWord(directives.ModVariableCategory); {
		case !on.IsZero():
			r.again(codes.DuplicateClause, c.NameSpan, e.NameSpan, "`%s` is given twice for `%s`", c.Kind, on)
		case category != "":
			r.again(codes.DuplicateClause, c.NameSpan, e.NameSpan, "`%s` is given twice for `%s` variables", c.Kind, category)
		default:
			r.again(codes.DuplicateClause, c.NameSpan, e.NameSpan, "`%s` can appear only once on `%s`", c.Kind, r.d.Name)
		}
		return false
	}
	return true
}

// overlap reports whether two clauses of one kind apply to the same leaf and the same category of variables.
func overlap(a, b *ast.Clause) bool {
	onA, onB := a.DirectiveName(), b.DirectiveName()
	if !onA.IsZero() && !onB.IsZero() && !slices.ContainsFunc(onA.Leaves(), onB.Has) {
		return false
	}
	ofA, ofB := a.ModifierWord(directives.ModVariableCategory), b.ModifierWord(directives.ModVariableCategory)
	return ofA == ofB || ofA == "" || ofB == "" || ofA == "all" || ofB == "all"
}

func (r *reader) checkGroup(leaf directives.Kind, g directives.Group, partial bool) {
	var first *ast.Clause
	for _, c := range r.d.Clauses {
		switch {
		case !g.Has(c.Kind):
		case first == nil:
			first = c
		case g.Exclusive && c.Kind != first.Kind && r.reaches(first, leaf) && r.reaches(c, leaf):
			r.again(codes.ExclusiveClauses, c.NameSpan, first.NameSpan, "`%s` cannot be used with `%s`", c.Kind, first.Kind)
		}
	}
	if g.Required && first == nil && !partial {
		r.errorf(codes.MissingClause, r.d.NameSpan, "`%s` needs a clause: %s", r.d.Name, oneOf(names(g.Clauses(), r.lang)))
	}
}

// reaches reports whether a clause applies to a leaf of the directive, and not only to others.
func (r *reader) reaches(c *ast.Clause, leaf directives.Kind) bool {
	return len(c.Modifiers) <= mostModifiers && slices.Contains(cmp.Or(c.DirectiveName(), r.d.Name).LeavesFor(c.Kind), leaf)
}

// checkArguments holds the rules that tie a directive's clauses to its argument or to their order.
func (r *reader) checkArguments(partial bool) {
	switch d := r.d; d.Name.First() {
	case directives.DeclareTarget:
		if len(d.Args) > 0 && len(d.Clauses) > 0 && d.Name.Allows(d.Clauses[0].Kind) {
			r.errorf(codes.ClauseNotAllowed, d.Clauses[0].NameSpan, "`%s` with a list takes no clauses; put the list in `enter`", d.Name)
		}
	case directives.DeclareReduction:
		if len(d.Args) == 1 {
			r.checkCombiner(partial)
		}
	case directives.Depobj:
		r.checkDepobj()
	case directives.Metadirective, directives.BeginMetadirective:
		i := slices.IndexFunc(d.Clauses, func(c *ast.Clause) bool { return c.Kind == directives.ClauseOtherwise })
		if i >= 0 && slices.ContainsFunc(d.Clauses[i:], func(c *ast.Clause) bool { return c.Kind == directives.ClauseWhen }) {
			r.errorf(codes.InvalidVariant, d.Clauses[i].NameSpan, "`otherwise` must come after every `when`")
		}
	}
}

func (r *reader) checkCombiner(partial bool) {
	decl, ok := r.d.Args[0].(*ast.OperatorDecl)
	switch c := r.d.Clause(directives.ClauseCombiner); {
	case !ok:
	case c != nil && decl.Combiner != nil:
		r.again(codes.DuplicateClause, c.NameSpan, decl.Combiner.Span, "the combiner is given twice")
	case c == nil && decl.Combiner == nil && !partial:
		r.errorf(codes.MissingClause, r.d.NameSpan, "`%s` needs a combiner, after its types or in a `combiner` clause", r.d.Name)
	}
}

// checkDepobj tells apart depobj's two forms: with the object after its name, or with an object in each clause.
func (r *reader) checkDepobj() {
	named := len(r.d.Args) > 0
	var first *ast.Clause
	for c := range r.d.ClausesOf(directives.ClauseDepend, directives.ClauseDestroy, directives.ClauseInit, directives.ClauseUpdate) {
		switch {
		case named && c.Kind == directives.ClauseInit:
			r.errorf(codes.ClauseNotAllowed, c.NameSpan, "`depobj` with an object after its name does not take `init`; use `depend`")
		case named && first != nil:
			r.again(codes.ExclusiveClauses, c.NameSpan, first.NameSpan, "`depobj` with an object after its name takes only one clause")
		case !named && (c.Kind == directives.ClauseDepend || len(c.Args) == 0 || c.Keyword() != ""):
			r.errorf(codes.Syntax, c.NameSpan, "this form of `%s` needs the object in parentheses after `depobj`", c.Kind)
		}
		first = c
	}
}
