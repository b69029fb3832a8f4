package lint

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// flow says which threads reach each statement of a construct.
type flow struct {
	*study
	at        map[*host.Stmt]standing
	variables map[string]*sharing.Variable // by folded name
	raced     map[*sharing.Variable]bool   // the variables that the threads assign to at the same time
	counters  map[*ast.Region][]string     // of the loops that each nested construct divides
	perThread map[string]bool              // the variables that are computed from a thread's or team's number
	// asksThread says that the construct looks at a thread's or team's number.
	asksThread bool
	firstMacro *host.Stmt // the first statement that may be an unseen macro
	enabler    string     // the flag in the construct's "if (flag)", folded
}

// standing is how one statement is reached.
type standing struct {
	// apart says that the team does not run it all at once: one thread is picked, or it is in a lambda or in a
	// construct with a team or data of its own.
	apart       bool
	locked      bool // the thread holds a lock, or is in a construct that excludes the others
	conditional bool
	inLambda    bool
	loop        *ast.Region // the innermost construct that divides a loop around it
}

func (at standing) racing() bool { return !at.apart && !at.locked }

func (s *study) flowOf(site Site) *flow {
	facts := s.factsOf(site)
	if facts.flow != nil {
		return facts.flow
	}
	f := &flow{
		study: s, at: map[*host.Stmt]standing{}, counters: map[*ast.Region][]string{},
		variables: map[string]*sharing.Variable{}, perThread: map[string]bool{},
	}
	for _, v := range s.environment(site).Variables {
		if name := s.fold(v.Name); f.variables[name] == nil || !v.Local {
			f.variables[name], f.perThread[name] = v, v.Attribute == sharing.Threadprivate
		}
	}
	if test := site.Directive.Clause(directives.ClauseIf).Expr(); test != nil && len(test.Tokens) == 1 {
		f.enabler = s.fold(test.Tokens[0].Text)
	}
	var start standing
	if site.Directive.Category() == directives.Looping {
		start.loop = site.Region
	}
	f.walk(site.Region.Body, start)
	f.raced = map[*sharing.Variable]bool{}
	for _, v := range f.variables {
		f.raced[v] = slices.ContainsFunc(v.Uses, func(u sharing.Use) bool {
			return u.Access&host.Write != 0 && !u.Part && u.Clause == nil && f.at[u.Stmt].racing()
		})
	}
	facts.flow = f
	return f
}

// walk notes the standing of each statement, and reports whether a lock may be held after the last.
func (f *flow) walk(list host.Stmts, at standing) (locked bool) {
	type opened struct {
		end    source.Pos
		before standing
	}
	var open []opened
	for _, s := range list {
		for ; len(open) > 0 && open[len(open)-1].end <= s.Span.Start; open = open[:len(open)-1] {
			at = open[len(open)-1].before
		}
		f.at[s] = at
		if s.Kind != host.Directive {
			at = f.statement(s, at)
		} else if r := f.File.RegionOf(s); len(r.Body) > 0 {
			open = append(open, opened{r.Body.Span().End, at})
			at = within(r, at)
		}
	}
	if len(open) > 0 {
		return open[0].before.locked
	}
	return at.locked
}

// within returns the standing of a nested region's statements, as its most guarded variant has it.
func within(r *ast.Region, at standing) standing {
	for _, v := range r.Variants {
		if v.Directive == nil || !v.Live() {
			continue
		}
		at.apart = at.apart || v.Directive.Name.IsZero()
		for _, leaf := range v.Directive.Name.Leaves() {
			switch leaf {
			case directives.Critical, directives.Atomic, directives.Ordered:
				at.locked = true
			case directives.For, directives.Distribute, directives.Loop:
				at.loop, at.conditional = r, false
			case directives.Simd, directives.Scope, directives.Taskgroup, directives.TargetData, directives.Assume,
				directives.Allocators, directives.Dispatch, directives.Scan, directives.Nothing:
			default:
				at.apart = at.apart || !leaf.Has(directives.LoopTransforming)
			}
		}
	}
	return at
}

// statement walks one statement, and returns the standing of the next.
func (f *flow) statement(s *host.Stmt, at standing) standing {
	tokens := s.Tokens()
	asks := f.namesThread(tokens)
	f.asksThread = f.asksThread || asks
	if f.firstMacro == nil && s.Kind == host.Opaque {
		f.firstMacro = s
	}
	inner := at
	switch s.Kind {
	case host.If:
		return f.branches(s, at)
	case host.Function, host.Unit:
		inner.apart, inner.inLambda = true, true
	case host.Opaque:
		at.apart, inner.apart = at.apart || !isMacroCall(s), true
	case host.Switch, host.While, host.Branch:
		inner.conditional, inner.apart = true, at.apart || asks || s.Kind == host.Switch && f.isCounter(tokens, at)
	case host.Simple, host.Declaration:
		if asks {
			f.derive(s)
		}
	}
	if s.Kind != host.Function {
		at.locked = locksAfter(s, tokens, at.locked)
		inner.locked = at.locked
	}
	if f.walk(s.Body, inner) && !inner.locked && s.Kind != host.Function && !declaresGuard(s) {
		at.locked = true
	}
	return at
}

// branches walks an if statement, and returns the standing of the next statement.
func (f *flow) branches(s *host.Stmt, at standing) standing {
	rest := at
	rest.conditional = true
	for _, branch := range s.Body {
		tokens := branch.Tokens()
		asks := f.namesThread(tokens)
		f.asksThread = f.asksThread || asks
		asks = asks || admitsOne(tokens) || f.repeatsIfClause(tokens)
		picksOne, leavesOne := f.picks(tokens, at)
		f.at[branch] = rest
		if branch == s.Body[0] {
			f.at[branch] = at
		}
		tries := locksAfter(branch, tokens, false)
		inner := rest
		inner.apart, inner.locked = rest.apart || asks || picksOne, rest.locked || tries
		if f.walk(branch.Body, inner) && !inner.locked {
			at.locked = true
		}
		rest.apart = rest.apart || asks || leavesOne
		if endsInJump(branch) {
			at.conditional, at.apart, at.locked = true, rest.apart, at.locked || tries
		}
	}
	return at
}

// repeatsIfClause reports whether a test asks about the flag that makes the construct parallel, so that one of its
// branches runs on a single thread.
func (f *flow) repeatsIfClause(tokens []source.Token) bool {
	return f.enabler != "" && slices.ContainsFunc(tokens, func(t source.Token) bool { return f.fold(t.Text) == f.enabler })
}

// endsInJump reports whether a branch, which may be nil, ends by skipping what follows it.
func endsInJump(s *host.Stmt) bool {
	if s == nil {
		return false
	}
	for len(s.Body) > 0 && (s.Kind == host.Branch || s.Kind == host.Block) {
		s = s.Body[len(s.Body)-1]
	}
	return s.Kind == host.Continue || s.Kind == host.Break || s.Kind == host.Goto
}

// derive notes what a statement computes from a thread's number.
func (f *flow) derive(s *host.Stmt) {
	for _, d := range s.Decls {
		f.perThread[f.fold(d.Name)] = true
	}
	for _, use := range f.Uses(s) {
		if use.Access&host.Write != 0 && !use.Part {
			f.perThread[f.fold(use.Name)] = true
		}
	}
}

// threadWords has parts of the names that programs give to a thread's or team's number, without underscores.
var threadWords = []string{"threadnum", "threadid", "teamnum", "threadindex", "threadrank", "mythread", "ithread", "master"}

// exclusionWords has parts of the names in a test that lets only one thread pass, or holds only outside a team.
var exclusionWords = []string{"testandset", "compareexchange", "compareandswap", "inparallel", "isroot", "ismain"}

// admitsOne reports whether a test's names say that one thread at most passes it or fails it.
func admitsOne(tokens []source.Token) bool {
	return slices.ContainsFunc(tokens, func(t source.Token) bool {
		return t.Kind == source.Ident && containsAnyOf(squeezed(t.Text), exclusionWords)
	})
}

// squeezed returns a name in lower case and without underscores.
func squeezed(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "") }

func (f *flow) namesThread(tokens []source.Token) bool {
	return slices.ContainsFunc(tokens, func(t source.Token) bool {
		if t.Kind != source.Ident {
			return false
		}
		name := squeezed(t.Text)
		v := f.variables[f.fold(t.Text)]
		isCounter := v != nil && v.How == sharing.Predetermined && len(v.Uses) > 0 && v.Uses[0].Stmt.IsLoop()
		return f.perThread[f.fold(t.Text)] || name == "tid" && !isCounter || containsAnyOf(name, threadWords)
	})
}

func containsAnyOf(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// picks reports whether a condition holds for only one thread or iteration, as "i == k" does, and whether it
// fails for only one.
func (f *flow) picks(tokens []source.Token, at standing) (holdsOnce, failsOnce bool) {
	for i, t := range tokens {
		op := strings.ToLower(t.Text)
		equal := op == "==" || op == ".eq." || op == "!"
		if !equal && op != "!=" && op != "/=" && op != ".ne." {
			continue
		}
		left, right := sumBeside(tokens, i, -1), sumBeside(tokens, i, +1)
		if f.isCounter(left, at) && !f.varies(right) || f.isCounter(right, at) && !f.varies(left) {
			holdsOnce, failsOnce = holdsOnce || equal, failsOnce || !equal
		}
	}
	return holdsOnce, failsOnce
}

// sumBeside returns the operand on one side of a comparison if it only adds and subtracts names and numbers.
func sumBeside(tokens []source.Token, op, step int) []source.Token {
	i := op + step
	for ; 0 <= i && i < len(tokens); i += step {
		t := tokens[i]
		if t.Kind != source.Ident && t.Kind != source.Number && t.Text != "+" && t.Text != "-" {
			break
		}
	}
	bracket := ")"
	if step < 0 {
		bracket = "("
	}
	if i < 0 || i == len(tokens) || !slices.Contains([]string{bracket, "&&", "||", ".and.", ".or."}, strings.ToLower(tokens[i].Text)) {
		return nil
	}
	return tokens[min(op, i)+1 : max(op, i)]
}

// isCounter reports whether an operand has what tells threads apart: the counter of the loop that they divide
// or, outside such a loop, any private variable.
func (f *flow) isCounter(operand []source.Token, at standing) bool {
	if at.loop == nil {
		return f.varies(operand)
	}
	counters, known := f.counters[at.loop]
	if !known {
		depth, _ := at.loop.LoopDepth(at.loop.Directive)
		for _, loop := range at.loop.Loops(max(depth, 1)) {
			counters = append(counters, f.fold(loop.Loop().Var.Text))
		}
		f.counters[at.loop] = counters
	}
	return slices.ContainsFunc(operand, func(t source.Token) bool { return slices.Contains(counters, f.fold(t.Text)) })
}

// varies reports whether an expression has a variable that threads set for themselves.
func (f *flow) varies(expr []source.Token) bool {
	return slices.ContainsFunc(expr, func(t source.Token) bool {
		v := f.variables[f.fold(t.Text)]
		return v != nil && v.Attribute.IsPrivate() && v.Attribute != sharing.Firstprivate
	})
}

// The parts of the names of functions, macros and types that take or release a lock.
var (
	lockWords    = []string{"lock", "mutex", "semaphore", "sem_", "critical", "synchroniz"}
	releaseWords = []string{"unlock", "unset", "release", "leave", "sem_post"}
	notLocks     = strings.NewReplacer("block", "", "clock", "", "init_lock", "", "destroy_lock", "")
)

// locksAfter reports whether a lock is held after a statement's head.
func locksAfter(s *host.Stmt, tokens []source.Token, before bool) bool {
	macro := s.Kind == host.Opaque
	for i, t := range tokens {
		called := i+1 < len(tokens) && tokens[i+1].Text == "("
		if t.Kind != source.Ident || !called && !macro && s.Kind != host.Declaration {
			continue
		}
		name := strings.ToLower(t.Text)
		switch {
		case macro && containsAnyOf(name, []string{"atomic", "omp", "pragma"}):
			return true
		case name == "acquire", s.Kind != host.Simple && strings.Contains(name, "guard"):
			return true
		case name == "release":
			return false
		case !containsAnyOf(name, lockWords) || !containsAnyOf(notLocks.Replace(name), lockWords):
		default:
			return !containsAnyOf(name, releaseWords)
		}
	}
	return before
}

// declaresGuard reports whether a block's lock is that of an object which releases it at the closing brace.
func declaresGuard(block *host.Stmt) bool {
	return slices.ContainsFunc(block.Body, func(s *host.Stmt) bool {
		return s.Kind == host.Declaration && locksAfter(s, s.Tokens(), false)
	})
}
