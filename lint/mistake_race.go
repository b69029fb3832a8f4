package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// raceKind says which rule reports a race.
type raceKind uint8

const (
	accumulator raceKind = iota
	innerCounter
	overwritten
	statusFlag
)

// race is a variable that threads write at the same time.
type race struct {
	kind     raceKind
	site     Site
	variable *sharing.Variable
	write    sharing.Use
	message  string
	clause   string      // the clause that mends it, if one does
	on       *ast.Region // where the clause belongs
}

type races []race

func reportRaces(kind raceKind) func(*Pass) {
	return func(p *Pass) {
		for _, r := range Memo(p, findRaces) {
			if r.kind == kind {
				p.Report(source.Diagnostic{
					Span: r.write.Span, Message: r.message, Fix: studyOf(p).mending(r),
					Related: relatedDirective(r.site, "in this construct"),
				})
			}
		}
	}
}

func findRaces(p *Pass) races {
	var found races
	reported := map[source.Span]bool{}
	for s, site := range studied(p) {
		if !isConcurrent(site) || !s.writesOuter(site.Region) || site.Directive.HasOpaque() ||
			runsSerially(site.Region, site.Directive) {
			continue
		}
		for _, v := range s.environment(site).Variables {
			if !s.mayRace(site, v) {
				continue
			}
			if r, ok := s.flowOf(site).raceOn(site, v); ok && !reported[r.write.Span] {
				reported[r.write.Span] = true
				found = append(found, r)
			}
		}
	}
	return found
}

// isConcurrent reports whether a site makes its statement run on several threads or lanes at once. A loop that
// the team of an enclosing construct divides is left to that construct.
func isConcurrent(site Site) bool {
	name := site.Directive.Name
	switch name.Last() {
	case directives.Parallel, directives.Teams, directives.Taskloop, directives.Simd:
		return true
	case directives.For, directives.Loop, directives.Distribute:
		f := site.Region.Func()
		return name.IsCompound() || f != nil && f.Kind != host.Main &&
			inEveryContext(site, func(c ast.Context) bool { return c.Inner == nil })
	}
	return false
}

// makesTeam reports whether a directive starts the threads or tasks that run its statement.
func makesTeam(d *ast.Directive) bool {
	return d.Name.Has(directives.Parallel) || d.Name.Has(directives.Teams) || d.Name.Has(directives.Taskloop)
}

// mayRace reports whether a site's threads or lanes surely share a variable, and write it.
func (s *study) mayRace(site Site, v *sharing.Variable) bool {
	d := v.Decl
	switch {
	case d == nil || !d.IsVariable() || !isLikely(site, v):
		return false
	case makesTeam(site.Directive):
		if v.Attribute != sharing.Shared {
			return false
		}
	case site.Directive.Name.Has(directives.Simd):
		if v.Local || v.Attribute.IsPrivate() && v.How != sharing.Implicit {
			return false
		}
	case v.Attribute != sharing.Shared || !d.Has(host.Static):
		return false
	}
	return slices.ContainsFunc(v.Uses, func(u sharing.Use) bool { return u.Access&host.Write != 0 }) && !s.isAtomicType(d)
}

// isLikely reports whether a variable's attribute is sure enough for a warning.
func isLikely(site Site, v *sharing.Variable) bool {
	switch v.Doubt {
	case sharing.UnseenMacro: // among the statements, where flow judges it
		return makesTeam(site.Directive)
	case sharing.UnseenDeclaration: // the file that defines a threadprivate variable nearly always says so itself
		return !v.Decl.Has(host.Extern)
	}
	return v.Doubt == sharing.Sure || v.Doubt == sharing.UnseenCaller
}

// isAtomicType reports whether a declaration, or that of its type, says that it may be written at once.
func (s *study) isAtomicType(d *host.Decl) bool {
	const aliasesFollowed = 4
	for range aliasesFollowed {
		if d == nil || d.Stmt == nil {
			break
		}
		var alias *host.Decl
		for _, t := range d.Stmt.Tokens() {
			if t.Span.Start > d.Span.Start && d.Kind != host.TypeName && d.Type != host.UnknownType {
				break
			}
			if t.Kind != source.Ident || t.Span == d.Span {
				continue
			}
			if containsAnyOf(strings.ToLower(t.Text), []string{"atomic", "reducer", "combinable"}) {
				return true
			}
			if named := d.Scope.Lookup(t.Text, t.Span.Start); named != nil && named.Kind == host.TypeName {
				alias = named
			}
		}
		d = alias
	}
	return false
}

// raceOn tells what is wrong with the writes to a shared variable, if anything.
func (f *flow) raceOn(site Site, v *sharing.Variable) (race, bool) {
	var writes []sharing.Use
	for _, use := range v.Uses {
		if use.Stmt.Kind == host.Opaque { // the macro may declare the variable anew
			break
		}
		if use.Access&host.Write != 0 && !use.Unsure && f.at[use.Stmt].racing() && f.writesOnePlace(v, use) {
			writes = append(writes, use)
		}
	}
	if len(writes) == 0 {
		return race{}, false
	}
	r := f.classify(site, v, writes)
	r.site, r.variable, r.on = site, v, site.Region
	if loop := f.at[r.write.Stmt].loop; loop != nil && r.write.Clause == nil && site.Directive.Name.Last() == directives.Parallel {
		r.on = loop
	}
	// Compilers keep a temporary in a SIMD loop apart by themselves.
	return r, makesTeam(site.Directive) || !site.Directive.Name.Has(directives.Simd) || r.kind == accumulator
}

// writesOnePlace reports whether all threads write the same storage: the whole variable, or in an update a part
// that no subscript picks, such as *p or s.count.
func (f *flow) writesOnePlace(v *sharing.Variable, use sharing.Use) bool {
	if use.Stmt.Kind == host.Directive {
		// A worksharing construct combines its copies safely, but a team or a SIMD loop on each thread does not.
		first := f.File.RegionOf(use.Stmt).Directive.Name.First()
		return use.Op != "" && !use.Part && use.Clause.Kind == directives.ClauseReduction &&
			(first == directives.Parallel || first == directives.Simd)
	}
	if !use.Part {
		return f.lang != source.CPP || v.Decl.Type != host.Aggregate || use.Op != ""
	}
	if use.Op == "" {
		return false
	}
	target := assignedPart(use.Stmt.Tokens())
	if len(target) == 0 || !source.SpanOf(target).Contains(use.Span) {
		return false
	}
	if target[0].Text == "*" {
		return len(target) == 2 && v.Decl.Type != host.UnknownType && v.Decl.Type != host.Aggregate
	}
	return f.lang != source.CPP && !f.mentions("_Atomic", "atomic_") // a member's type is not known
}

// assignedPart returns the "*p" or "s.a->b" that a statement starts with and updates, or nil.
func assignedPart(tokens []source.Token) []source.Token {
	for i, t := range tokens {
		switch {
		case t.Kind == source.Ident, t.Text == "*" && i == 0, t.Text == ".", t.Text == "->", t.Text == "%":
		case strings.HasSuffix(t.Text, "="), (t.Text == "++" || t.Text == "--") && tokens[0].Text != "*":
			return tokens[:i]
		default:
			return nil
		}
	}
	return nil
}

func (f *flow) classify(site Site, v *sharing.Variable, writes []sharing.Use) race {
	name, who := v.Name, workersOf(site.Directive)
	with := func(kind raceKind, write sharing.Use, clause, format string) race {
		message := fmt.Sprintf(format, name, who)
		if v.Local {
			message, clause = message+", since it is static", ""
		} else if clause != "" {
			message += "; it needs `" + clause + "`"
		}
		return race{kind: kind, write: write, message: message, clause: clause}
	}
	private := "private(" + name + ")"
	for _, w := range writes {
		if w.Stmt.Kind == host.For && f.fold(w.Stmt.Loop().Var.Text) == f.fold(name) && w.Access&host.Read == 0 {
			return with(innerCounter, w, private, "the loop counter `%s` is shared by all %s")
		}
	}
	if op := f.reductionOf(v); op != "" && !writes[0].Part {
		return with(accumulator, writes[0], "reduction("+op+": "+name+")", "all %[2]s update `%[1]s` at the same time")
	}
	first, updates := v.Uses[0], updatingStatements(v)
	varying := slices.IndexFunc(writes, func(w sharing.Use) bool { return updates[w.Stmt] || !f.storesSameValue(w) })
	read := slices.ContainsFunc(v.Uses, func(u sharing.Use) bool { return u.Access&(host.Read|host.Escape) != 0 || u.Part })
	setFirst := first.Access&(host.Read|host.Write) == host.Write && !first.Part && f.at[first.Stmt].racing()
	if read && setFirst && !endsInJump(first.Stmt.Parent) && (varying >= 0 || storesDiffer(writes) && isSetEachTime(f.at[first.Stmt], first.Stmt)) {
		return with(overwritten, first, private, "`%s` is a temporary, but is shared by all %s")
	}
	if varying < 0 {
		return with(statusFlag, writes[0], "", "the shared variable `%s` is set by several %s without `atomic`")
	}
	for _, w := range writes[varying:] {
		switch at := f.at[w.Stmt]; {
		case w.Part:
			return with(overwritten, w, "", "all %[2]s update the same part of `%[1]s` at the same time")
		case updates[w.Stmt] || f.extremeKept(v, w) != "":
			return with(overwritten, w, "", "all %[2]s update the shared variable `%[1]s` at the same time")
		case !at.conditional && !read && at.loop != nil:
			return with(overwritten, w, "lastprivate("+name+")", "`%s` keeps the value from whichever of the %s writes it last")
		case !at.conditional:
			return with(overwritten, w, "", "the shared variable `%s` is written by all %s")
		}
	}
	return with(statusFlag, writes[varying], "", "the shared variable `%s` may be set by several %s without `atomic`")
}

// isSetEachTime reports whether an assignment is not under a test, or is in an if statement with an else.
func isSetEachTime(at standing, s *host.Stmt) bool {
	guard := guardOf(s)
	return !at.conditional || guard == nil || len(guard.Parent.Body) > 1
}

// workersOf names what runs a directive's statement at once.
func workersOf(d *ast.Directive) string {
	switch name := d.Name; {
	case name.Has(directives.Taskloop):
		return "tasks"
	case name.Has(directives.Teams) && !name.Has(directives.Parallel):
		return "teams"
	case name.Has(directives.Simd) && !name.Has(directives.Parallel):
		return "SIMD lanes"
	}
	return "threads"
}

// updatingStatements returns the statements that both read and write a variable.
func updatingStatements(v *sharing.Variable) map[*host.Stmt]bool {
	access := map[*host.Stmt]host.Access{}
	updates := map[*host.Stmt]bool{}
	for _, use := range v.Uses {
		if access[use.Stmt] |= use.Access; use.Op != "" || access[use.Stmt]&(host.Read|host.Write) == host.Read|host.Write {
			updates[use.Stmt] = true
		}
	}
	return updates
}

// storesSameValue reports whether an assignment's value is the same on every thread.
func (f *flow) storesSameValue(write sharing.Use) bool {
	if assignedPart(write.Stmt.Tokens()) == nil && f.lang.IsFortran() {
		return false // a read statement, say
	}
	return !slices.ContainsFunc(f.Uses(write.Stmt), func(use host.Use) bool {
		name := f.fold(use.Name)
		if use.Access&host.Write != 0 && !use.Part || use.Access&host.Unevaluated != 0 {
			return false
		}
		if use.Access&host.Called != 0 {
			return !strings.HasPrefix(name, "omp_") || f.namesThread([]source.Token{{Kind: source.Ident, Text: name}})
		}
		if f.at[write.Stmt].loop == nil && f.countsInStep(name, write.Stmt) {
			return false
		}
		v := f.variables[name]
		return v == nil && use.Decl != nil && use.Decl.IsVariable() || // a nested construct's copy
			v != nil && f.differs(v, use.Part)
	})
}

// differs reports whether threads may see different values in a variable, or in a part of it.
func (f *flow) differs(v *sharing.Variable, part bool) bool {
	if v.Attribute.IsPrivate() && v.Attribute != sharing.Firstprivate {
		return true
	}
	return (!part || v.Attribute == sharing.Firstprivate) && f.raced[v]
}

// storesDiffer reports whether assignments are not all spelled alike.
func storesDiffer(writes []sharing.Use) bool {
	return slices.ContainsFunc(writes[1:], func(w sharing.Use) bool {
		return !slices.EqualFunc(w.Stmt.Tokens(), writes[0].Stmt.Tokens(), func(a, b source.Token) bool { return a.Text == b.Text })
	})
}

// countsInStep reports whether a name is the counter of a loop around a statement that all threads run alike.
func (f *flow) countsInStep(name string, s *host.Stmt) bool {
	for ; s != nil; s = s.Parent {
		if _, inside := f.at[s]; inside && s.Kind == host.For && f.fold(s.Loop().Var.Text) == name {
			return f.hasCommonBounds(s)
		}
	}
	return false
}

func isWritten(v *sharing.Variable) bool {
	return slices.ContainsFunc(v.Uses, func(u sharing.Use) bool { return u.Access&host.Write != 0 })
}

// reductionOperators has the reduction identifier for each operator of an update.
var reductionOperators = map[string]string{
	"+": "+", "-": "+", "*": "*", "&": "&", "|": "|", "^": "^", "&&": "&&", "||": "||", "max": "max", "min": "min",
	".and.": ".and.", ".or.": ".or.", ".eqv.": ".eqv.", ".neqv.": ".neqv.", "iand": "iand", "ior": "ior", "ieor": "ieor",
}

// reductionOf returns the identifier of the reduction that all a variable's uses make, or "".
func (f *flow) reductionOf(v *sharing.Variable) (op string) {
	if !f.lang.IsFortran() && v.Decl.Has(host.Pointer) || v.Decl.Type == host.Aggregate {
		return ""
	}
	reducing := map[*host.Stmt]bool{}
	for _, use := range v.Uses {
		if use.Access&host.Write == 0 || !f.at[use.Stmt].racing() && use.Op == "" {
			continue
		}
		this := reductionOperators[strings.ToLower(use.Op)]
		if this == "" {
			this = f.extremeKept(v, use)
			reducing[guardOf(use.Stmt)] = true
		}
		if this == "" || op != "" && this != op || use.Clause == nil && !startsStatement(use) {
			return ""
		}
		op, reducing[use.Stmt] = this, true
	}
	if slices.ContainsFunc(v.Uses, func(u sharing.Use) bool { return !reducing[u.Stmt] && f.at[u.Stmt].racing() }) {
		return ""
	}
	return op
}

// startsStatement reports whether an update is all that its statement does, unlike that in "a[k++] = x".
func startsStatement(use sharing.Use) bool {
	tokens := use.Stmt.Tokens()
	return use.Stmt.Kind == host.Simple && len(tokens) > 1 && (tokens[0].Span == use.Span || len(tokens) == 2)
}

// guardOf returns the branch that holds a statement directly, or nil.
func guardOf(s *host.Stmt) *host.Stmt {
	if s = s.Parent; s != nil && s.Kind == host.Block {
		s = s.Parent
	}
	if s == nil || s.Kind != host.Branch {
		return nil
	}
	return s
}

// extremeKept returns "max" for the write in "if (x > m) m = x", "min" for its opposite, and otherwise "".
func (f *flow) extremeKept(v *sharing.Variable, write sharing.Use) string {
	guard := guardOf(write.Stmt)
	if guard == nil {
		return ""
	}
	tokens := guard.Tokens()
	is := func(operand []source.Token) bool {
		return len(operand) == 1 && f.fold(operand[0].Text) == f.fold(v.Name)
	}
	for i, t := range tokens {
		op := strings.ToLower(t.Text)
		less, greater := op == "<" || op == "<=" || op == ".lt." || op == ".le.", op == ">" || op == ">=" || op == ".gt." || op == ".ge."
		if !less && !greater {
			continue
		}
		left, right := is(sumBeside(tokens, i, -1)), is(sumBeside(tokens, i, +1))
		switch {
		case left && less, right && greater:
			return "max"
		case left || right:
			return "min"
		}
	}
	return ""
}
