package sharing

import (
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
)

// collector gathers the uses in one construct, in one pass over its statements.
type collector struct {
	*construct
	cond   *host.Cond
	env    *Environment
	copies table[string, []privateCopy] // by key, innermost last
	*gathered
}

// gathered is what a collector has found so far. A variable is known by its place in the environment.
type gathered struct {
	variables map[identity]int
	byDecl    map[*host.Decl]int // spares most uses the look-up that their identity needs
	counts    []int              // of each variable's uses
	found     []foundUse
}

// spareRoom holds the buffers of finished collectors, for reuse.
var spareRoom = sync.Pool{New: func() any { return new(gathered) }}

type foundUse struct {
	Use
	variable int
}

// identity tells variables apart. Names of the enclosing context need no declaration for that, unless qualified.
type identity struct {
	key  string
	decl *host.Decl
}

// privateCopy is a nested construct that has its own copy of a variable.
type privateCopy struct {
	*construct
	sure bool
}

// anyName is the key of the nested constructs that may have a copy of any variable.
const anyName = "*"

func (c *construct) collect(cond *host.Cond) *Environment {
	k := collector{construct: c, cond: cond, env: &Environment{}, gathered: spareRoom.Get().(*gathered)}
	k.variables, k.byDecl = arena.Emptied(k.variables), arena.Emptied(k.byDecl)
	for _, clause := range c.directive.Clauses {
		if inside, sure := evaluatedInside(c.directive.Name, clause.Kind); inside {
			k.expressions(c.region.Stmt, clause, sure)
		}
	}
	k.statements(c.region.Body)
	for _, clause := range c.directive.Clauses {
		for item := range listedBy(clause) {
			if !item.Common {
				k.variable(item.Name, c.region.Stmt.Scope.Lookup(c.key(item.Name), item.NameSpan.Start))
			}
		}
	}
	k.finish()
	return k.env
}

// finish gives each variable its uses, and leaves the collector's room to the next.
func (k *collector) finish() {
	room := make([]Use, len(k.found))
	for i, v := range k.env.Variables {
		if n := k.counts[i]; n > 0 {
			v.Uses, room = room[:0:n], room[n:]
		}
	}
	for i := range k.found {
		v := k.env.Variables[k.found[i].variable]
		v.Uses = append(v.Uses, k.found[i].Use)
	}
	k.counts, k.found = k.counts[:0], k.found[:0]
	spareRoom.Put(k.gathered)
}

// evaluatedInside reports whether a clause's expressions are evaluated within an outer leaf of their own
// directive (19.2), and whether compilers agree on that.
func evaluatedInside(name directives.Name, kind directives.ClauseKind) (inside, sure bool) {
	leaves := name.LeavesFor(kind)
	if len(leaves) == 0 || leaves[len(leaves)-1] == name.First() {
		return false, false
	}
	return true, kind == directives.ClauseSchedule
}

func (k *collector) statements(list host.Stmts) {
	for _, s := range list {
		switch {
		case s.Cond.Excludes(k.cond):
		case s.Kind == host.Directive:
			k.nested(k.file.RegionOf(s))
		case len(s.Body) > 0 && s.Head.Start >= s.Body[0].Span.End: // do-while
			k.statements(s.Body)
			k.head(s)
		default:
			k.head(s)
			k.statements(s.Body)
		}
	}
}

func (k *collector) head(s *host.Stmt) {
	if s.Kind == host.Opaque {
		if k.env.Hidden = append(k.env.Hidden, s); k.fortran && s.Keyword() == "include" {
			return
		}
	}
	for _, use := range k.Uses(s) {
		use.Unsure = use.Unsure || s.Kind == host.Opaque || mayBeFunction(use)
		k.add(Use{Use: use, Stmt: s})
	}
}

// mayBeFunction reports whether a Fortran name with a type and arguments is an array only if unseen text gives it bounds.
func mayBeFunction(use host.Use) bool {
	return use.Expr != nil && use.Expr.MayCall && use.Decl != nil && use.Decl.IsVariable()
}

// nested takes the uses in a nested directive's clauses, and notes its private copies.
func (k *collector) nested(r *ast.Region) {
	if r == nil {
		return
	}
	for _, variant := range r.Variants {
		d := variant.Directive
		if variant.Clause != nil && variant.Clause.Selector() != nil {
			k.conditions(r.Stmt, variant.Clause)
		}
		if d != nil && variant.Live() && d.Category() != directives.Declarative {
			k.clauses(r, d)
		}
	}
	for _, variant := range r.Variants {
		if variant.Live() && governs(variant.Directive) {
			k.privatize(k.Analysis.construct(r, variant.Directive), variant.Directive == r.Directive)
		}
	}
}

func (k *collector) conditions(s *host.Stmt, when *ast.Clause) {
	for n := range ast.Preorder(when.Selector()) {
		if e, ok := n.(*ast.Expr); ok {
			k.expression(s, when, e, false, nil)
		}
	}
}

func (k *collector) clauses(r *ast.Region, d *ast.Directive) {
	sure := d == r.Directive
	if d.Name.Is(directives.Flush) || d.Name.Is(directives.Depobj) {
		for item := range d.Items() {
			k.item(r.Stmt, nil, item, host.Escape, false)
		}
	}
	for _, clause := range d.Clauses {
		k.expressions(r.Stmt, clause, sure)
		access, counts := host.Escape, slices.Contains(referring, clause.Kind)
		if listing := listings[clause.Kind]; listing.attribute != Unknown {
			access, counts = listing.original, true
		}
		if clause.Kind == directives.ClauseAllocate {
			continue
		}
		for item := range clause.Items() {
			k.item(r.Stmt, clause, item, access, sure && counts)
		}
	}
	if !governs(d) {
		return
	}
	// A counter that is predetermined lastprivate is written as if a clause listed it.
	if nested := k.Analysis.construct(r, d); nested.counterAttribute() == Lastprivate {
		for _, loop := range nested.loops {
			token := loop.counter
			decl := loop.Scope.Lookup(token.Text, token.Span.Start)
			if token.Text != "" && nested.listed.get(k.key(token.Text)) == nil && !nested.declares(decl) {
				counts := sure && d.Name.Is(directives.Simd) && !nested.opaque && !k.fortran
				use := host.Use{Name: token.Text, Span: token.Span, Decl: decl, Access: host.Write, Unsure: !counts}
				k.add(Use{Use: use, Stmt: r.Stmt})
			}
		}
	}
}

// referring has the clauses that give no attribute but surely refer to their items.
var referring = []directives.ClauseKind{directives.ClauseDepend, directives.ClauseCopyprivate, directives.ClauseTaskReduction}

func (k *collector) item(s *host.Stmt, clause *ast.Clause, item *ast.Item, access host.Access, sure bool) {
	if item.Common || item.Name == "" {
		return
	}
	use := host.Use{
		Name: item.Name, Span: item.NameSpan, Access: access, Part: !item.IsVariable(), Unsure: !sure,
		Decl: s.Scope.Lookup(item.Name, item.NameSpan.Start),
	}
	if access == 0 { // a private copy takes nothing from the original but whether that is allocated
		if use.Decl == nil || !use.Decl.Has(host.Allocatable) {
			return
		}
		use.Access, use.Unsure = host.Unevaluated, true
	}
	if operator := clause.Operator(); operator != nil {
		use.Op = operator.Name
	}
	k.add(Use{use, s, clause})
}

// unevaluated has the clauses whose arguments are constants, or name counters only to give a distance.
var unevaluated = []directives.ClauseKind{
	directives.ClauseCollapse, directives.ClauseOrdered, directives.ClauseSafelen, directives.ClauseSimdlen,
	directives.ClauseHint, directives.ClausePartial, directives.ClausePermutation, directives.ClauseDoacross,
}

func (k *collector) expressions(s *host.Stmt, clause *ast.Clause, sure bool) {
	if slices.Contains(unevaluated, clause.Kind) || clause.Modifier(directives.ModDependenceType) != nil {
		return
	}
	var iterators map[string]bool
	ast.Inspect(clause, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Iterator:
			if iterators == nil {
				iterators = map[string]bool{}
			}
			if n.Var != nil {
				iterators[k.key(n.Var.Name)] = true
			}
		case *ast.Expr:
			k.expression(s, clause, n, sure, iterators)
		case *ast.Directive:
			return false
		}
		return true
	})
}

func (k *collector) expression(s *host.Stmt, clause *ast.Clause, e *ast.Expr, sure bool, iterators map[string]bool) {
	if len(e.Tokens) == 0 {
		return
	}
	for _, use := range s.UsesIn(s.ParseExpr(e.Tokens)) {
		if !iterators[k.key(use.Name)] {
			use.Unsure = use.Unsure || !sure
			k.add(Use{use, s, clause})
		}
	}
}

func (k *collector) privatize(nested *construct, sure bool) {
	push := func(key string, sure bool) {
		k.copies.set(key, append(k.copiesAt(key, nested.region.Stmt), privateCopy{nested, sure}))
	}
	for _, listed := range nested.listed.entries {
		if slices.ContainsFunc(listed.value, func(c *ast.Clause) bool { return listings[c.Kind].attribute.IsPrivate() }) {
			push(listed.key, sure)
		}
	}
	for _, counter := range nested.counters.entries {
		push(counter.key, sure && counter.value.sure)
	}
	for key := range nested.sequentialCounters() {
		push(key, sure)
	}
	if nested.opaque || nested.directive.Clause(directives.ClauseDefault).Keyword() == "private" {
		push(anyName, false)
	}
}

// copiesAt returns the copies of a variable, and drops those whose constructs end before a statement.
func (k *collector) copiesAt(key string, s *host.Stmt) []privateCopy {
	copies := k.copies.get(key)
	for len(copies) > 0 && copies[len(copies)-1].body.End <= s.Span.Start {
		copies = copies[:len(copies)-1]
		k.copies.set(key, copies)
	}
	return copies
}

// copied reports whether a use may be, and surely is, one of a nested construct's copy.
func (k *collector) copied(key string, use Use) (maybe, surely bool) {
	copies := k.copiesAt(key, use.Stmt)
	var covered *host.Cond
	for _, c := range slices.Backward(copies) {
		cond := c.region.Stmt.Cond
		if !c.body.Contains(use.Stmt.Span) || c.declares(use.Decl) || cond.Excludes(use.Stmt.Cond) {
			continue
		}
		maybe = true
		if !c.sure {
			return true, false
		}
		if covered != nil {
			cond = covered.Or(cond)
		}
		if covered = cond; k.cond.And(use.Stmt.Cond).Implies(covered) {
			return true, true
		}
	}
	return maybe, false
}

func (k *collector) add(use Use) {
	if !k.mayBeVariable(use.Use) {
		return
	}
	if len(k.copies.entries) > 0 {
		own, block := k.keysOf(use.Name, use.Decl)
		for _, key := range [...]string{own, block, anyName} {
			maybe, surely := k.copied(key, use)
			if surely {
				return
			}
			use.Unsure = use.Unsure || maybe
		}
	}
	i := k.variable(use.Name, use.Decl)
	k.found = append(k.found, foundUse{use, i})
	k.counts[i]++
}

// variable returns the place of a variable in the environment, to which it adds a new one.
func (k *collector) variable(name string, decl *host.Decl) int {
	if i, known := k.byDecl[decl]; known && k.env.Variables[i].Name == name {
		return i
	}
	id := identity{key: k.key(name)}
	local := k.declares(decl)
	if local || decl != nil && decl.Scope != nil && decl.Scope.Func == nil && !k.isVisible(decl) {
		id.decl = decl
	}
	i, known := k.variables[id]
	if !known {
		v := &Variable{Name: name, Decl: decl, Local: local}
		i = len(k.counts)
		k.variables[id], k.counts, k.env.Variables = i, append(k.counts, 0), append(k.env.Variables, v)
	}
	k.byDecl[decl] = i
	return i
}

// isVisible reports whether a declaration's bare name finds it, or a redeclaration, at the directive.
func (k *collector) isVisible(decl *host.Decl) bool {
	found := k.region.Stmt.Scope.Lookup(decl.Name, k.body.Start)
	return found == nil || found.Scope == decl.Scope
}

func (k *collector) mayBeVariable(use host.Use) bool {
	if d := use.Decl; d != nil {
		switch d.Kind {
		case host.Imported:
			return !isPredefined(k.key(use.Name)) && (use.Access&host.Called == 0 || k.fortran)
		case host.NamedConstant, host.Associate, host.Namelist:
			return true
		}
		if k.fortran && use.Access&host.Called != 0 && !d.Has(host.Pointer|host.Array) {
			return false // a function that was given a type
		}
		return d.IsVariable() && (!d.Has(host.Implicit) || !isPredefined(k.key(use.Name)))
	}
	return use.Access&host.Called == 0 && !isPredefined(k.key(use.Name))
}

// isPredefined reports whether an undeclared name belongs to the language or to OpenMP, and needs no attribute.
func isPredefined(key string) bool {
	return key == "NULL" || key == "this" || strings.HasPrefix(key, "omp_") || strings.HasPrefix(key, "__")
}
