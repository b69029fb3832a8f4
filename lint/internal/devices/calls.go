package devices

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/lint/internal/check"
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/resolve"
)

// call is a call, with the devices that its two ends are compiled for.
type call struct {
	host.Call
	stmt           *host.Stmt
	caller, callee resolve.DeviceType
	bodies         []*host.Func // the callee's definitions that are in sight
}

func (c call) runsOnDevice() bool {
	return c.caller == resolve.DeviceTypeAny || c.caller == resolve.DeviceTypeNoHost
}

func proceduresOf(p *kit.Pass, f *ast.File) *resolve.Procedures {
	return check.Cached[map[*ast.File]*resolve.Procedures](p, f, func() *resolve.Procedures { return resolve.ProceduresOf(f) })
}

type calls []call

// callsOf returns the calls in the file's device code. If some procedure has no host version, it returns the others too.
// It leaves out those under an #if within their construct or function.
func callsOf(p *kit.Pass) calls {
	return kit.Memo(p, func(p *kit.Pass) (all calls) {
		hasDeviceCode, hostMatters := survey(p.File)
		if !hasDeviceCode {
			return nil
		}
		offloading := offloadingBuilds(p.File)
		for stmt := range p.File.Host.Stmts.All() {
			if stmt.Func() == nil || slices.Contains([]host.Kind{host.Function, host.Directive, host.Opaque, host.Unit}, stmt.Kind) {
				continue
			}
			if !hostMatters && !stmt.Cond.Implies(offloading) || !isAlwaysThere(p, stmt) {
				continue
			}
			c := call{stmt: stmt, caller: callerAt(p, stmt)}
			if c.caller == resolve.DeviceTypeUnknown || !hostMatters && !c.runsOnDevice() {
				continue
			}
			for _, c.Call = range stmt.Calls() {
				if c.Object == nil && !p.File.Host.HasMacro(c.Name) {
					c.callee, c.bodies = proceduresOf(p, p.File).OfCallee(c.Call, stmt)
					all = append(all, c)
				}
			}
		}
		return all
	})
}

// survey reports whether a file may have device code, and whether it may see a procedure that has no host version.
func survey(f *ast.File) (hasDeviceCode, seesNoHost bool) {
	if len(f.Host.Funcs) == 0 {
		return false, false
	}
	kinds := []directives.Kind{directives.Target, directives.DeclareTarget, directives.BeginDeclareTarget}
	hasDeviceCode = hasAny(f, kinds...)
	// To follow all that a file sees is costly, and most projects have no device code. So a file that has none of its
	// own is passed over, unless one that it names itself declares some.
	// In Fortran a procedure must say so itself, or in what it includes.
	declares := func(line *host.Import) bool {
		if line.Module || line.File() == nil {
			return false
		}
		return hasAny(f.FileOf(line.File()), directives.DeclareTarget, directives.BeginDeclareTarget)
	}
	if !hasDeviceCode && !slices.ContainsFunc(f.Host.Imports, declares) {
		return false, false
	}
	for _, d := range check.DirectivesOf(f, kinds...) {
		hasDeviceCode = true
		seesNoHost = seesNoHost || d.Region.Directive.Clause(directives.ClauseDeviceType).Keyword() == "nohost"
	}
	return hasDeviceCode, seesNoHost
}

// hasAny reports whether a file, which may be nil, has a directive with one of some leaves.
func hasAny(f *ast.File, kinds ...directives.Kind) bool {
	for r := range f.Regions() {
		if slices.ContainsFunc(kinds, r.Directive.Name.Has) {
			return true
		}
	}
	return false
}

// offloadingBuilds returns the condition under which a file has or sees a directive that may make device code. A
// statement that other builds have too is not surely device code.
func offloadingBuilds(f *ast.File) *host.Cond {
	builds := (*host.Cond)(nil).Not()
	for _, d := range check.DirectivesOf(f, directives.Target, directives.DeclareTarget, directives.BeginDeclareTarget, directives.Metadirective) {
		if !d.Cond.Implies(builds) {
			builds = builds.Or(d.Cond)
		}
	}
	return builds
}

// isAlwaysThere reports whether a statement is compiled whenever the construct or the function around it is. An
// #if within those may tell the devices apart.
func isAlwaysThere(p *kit.Pass, stmt *host.Stmt) bool {
	if r := p.File.Enclosing(stmt); r != nil {
		return r.Stmt.Cond.Implies(stmt.Cond)
	}
	return stmt.Func().Stmt.Cond.Implies(stmt.Cond)
}

// callerAt returns the devices that a statement is compiled for. A target region also has a version for the host.
func callerAt(p *kit.Pass, stmt *host.Stmt) resolve.DeviceType {
	contexts := p.File.ContextsAt(stmt)
	if len(contexts) != 1 {
		return resolve.DeviceTypeUnknown
	}
	target := check.EnclosingTarget.Nearest(p, contexts[0].Inner)
	if target.Frame == nil {
		fn := stmt.Func()
		// A lambda, a template or a contained procedure is compiled for wherever it is used.
		if own := proceduresOf(p, p.File).OfFunc(fn, stmt.Cond); own != resolve.DeviceTypeUndeclared || fn.Outer == nil && !fn.Template {
			return own
		}
		return resolve.DeviceTypeUnknown
	}
	type opaque map[*ast.Directive]bool
	d := target.Outline(p)
	switch word := d.Clause(directives.ClauseDeviceType).Keyword(); {
	case check.RunsOnAncestor(d):
		return resolve.DeviceTypeHost
	case check.Cached[opaque](p, d, d.HasOpaque) || check.IsUnclosed(target.Frame.Region):
		return resolve.DeviceTypeUnknown
	case word != "":
		return resolve.DeviceType(word)
	}
	return resolve.DeviceTypeAny
}
