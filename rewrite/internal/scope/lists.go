package scope

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/sharing"
)

// Lists returns the entries that give each variable its present attribute under default(none).
func (c *Construct) Lists() ([]Entry, error) {
	variables, err := c.references()
	if err != nil {
		return nil, err
	}
	entries, err := c.privateCounters()
	if err != nil {
		return nil, err
	}
	for _, v := range variables {
		if err := c.checkEveryBuild(v); err != nil {
			return nil, err
		}
		needed, err := c.needsListing(v)
		if err == nil && needed {
			err = cmp.Or(c.checkAttribute(v), c.checkOneName(v))
		}
		if err != nil {
			return nil, err
		} else if !needed {
			continue
		}
		// To share or copy a number that the construct does not use changes nothing.
		entry, err := c.entry(v, v.Attribute.String()+"(", v.Name, v.Attribute == sharing.Shared || isScalar(v.Decl))
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(b.Opening, a.Opening) })
	return entries, nil
}

// needsListing reports whether some compiler asks for a variable in a clause, and all accept it there.
func (c *Construct) needsListing(v *sharing.Variable) (bool, error) {
	switch {
	case v.How == sharing.Predetermined && v.Doubt == sharing.UnseenMacro:
		return false, fmt.Errorf("the depth of the loop nest is not known, and so neither is the attribute of `%s`", v.Name)
	case v.Local && v.Decl.Has(host.Extern):
		return false, fmt.Errorf("`%s` is declared `extern` inside the construct, so no clause can name it", v.Name)
	case v.How != sharing.Implicit, len(v.Uses) > 0 && !slices.ContainsFunc(v.Uses, c.isReference):
		return false, nil
	}
	if isVariable, err := c.isVariable(v); err != nil || !isVariable {
		return false, err
	}
	isCopied := v.Attribute == sharing.Private // which is no reference in the enclosing construct
	return (isCopied || !c.isUnlistedOutside(v)) && !c.isUncaptured(v), nil
}

// isReference reports whether any compiler counts a use against default(none).
func (c *Construct) isReference(use sharing.Use) bool {
	if use.Stmt == c.Region.Stmt && use.Clause != nil {
		return c.isEvaluatedUnderDefault(use.Clause.Kind)
	}
	if use.Access != host.Unevaluated {
		return true
	}
	// Flang counts an inquiry such as size(a), and Clang the size of an array whose length varies.
	return c.lang.IsFortran() || use.Decl != nil && use.Decl.Has(host.Array) && hasVaryingLength(use.Decl)
}

func hasVaryingLength(d *host.Decl) bool {
	return d.Stmt != nil && slices.ContainsFunc(d.Bounds(), func(bound *host.Expr) bool {
		return bound != nil && d.Stmt.Eval(bound.Tokens).Kind == host.RunTime
	})
}

// isEvaluatedUnderDefault reports whether one of the directive's own clauses goes to a leaf inside another that
// takes the default clause (19.2).
func (c *Construct) isEvaluatedUnderDefault(kind directives.ClauseKind) bool {
	leaves, takers := c.Directive.Name.Leaves(), c.Directive.Name.LeavesFor(kind)
	return len(takers) > 0 && slices.ContainsFunc(leaves[:max(0, slices.Index(leaves, takers[len(takers)-1]))], takesDefault)
}

// isUnlistedOutside reports whether a construct around this one has default(none) and does not list a variable. The
// project's compilers then do not count its uses here, but they would count a clause.
func (c *Construct) isUnlistedOutside(v *sharing.Variable) bool {
	for frame := range c.context.Frames() {
		outer := c.sharing.Named(frame.Region, frame.Directive, ast.Context{Inner: frame.Outer}, v.Name, v.Decl)
		switch {
		case outer == nil:
		case outer.How != sharing.Implicit:
			return false
		case outer.Attribute == sharing.Unset, outer.Device.Attribute == sharing.Unset:
			return v.Decl != nil && v.Decl.Has(host.Const) || Access(v) == host.Unevaluated
		}
	}
	return false
}

// isUncaptured reports whether a lambda around the construct uses the value of a constant that it does not capture.
func (c *Construct) isUncaptured(v *sharing.Variable) bool {
	if v.Decl == nil || !v.Decl.Has(host.Const) || v.Decl.Has(host.Static) {
		return false
	}
	for f := c.Region.Func(); f != nil && f.Kind == host.Lambda && f != v.Decl.Scope.Func; f = f.Outer {
		introducer, _, _ := strings.Cut(c.tree.Source.Slice(f.NameSpan), "]")
		captures := strings.Split(strings.Join(strings.Fields(strings.TrimPrefix(introducer, "[")), ""), ",")
		if !slices.ContainsFunc(captures, func(capture string) bool {
			return capture == "&" || capture == "=" || strings.TrimPrefix(capture, "&") == v.Name
		}) {
			return true
		}
	}
	return false
}

// checkAttribute returns an error unless a clause would give a variable just the attribute that it has, on every compiler.
func (c *Construct) checkAttribute(v *sharing.Variable) error {
	name, isConst := c.Directive.Name, !c.lang.IsFortran() && v.Decl != nil && v.Decl.Has(host.Const)
	switch {
	case v.Attribute == sharing.Unset:
		return fmt.Errorf("`%s` has no attribute to keep, since `%s` applies to it", v.Name, v.Clause)
	case v.Attribute != sharing.Shared && name.Has(directives.Target):
		return fmt.Errorf("`%s(%s)` would also apply to `target`, which `%s` does not", v.Attribute, v.Name, v.Clause)
	case c.followsDefaultmap(v):
		return fmt.Errorf("if `%s` were listed as shared, Clang would no longer apply `%s` to it", v.Name, v.Device.Clause)
	case v.Attribute == sharing.Private && slices.ContainsFunc(v.Uses, c.isInHead):
		return fmt.Errorf("`%s` makes `%s` private, but gfortran gives the directive and its loop heads the original; list it as shared", v.Clause, v.Name)
	case c.clashingClause(v) != nil:
		return fmt.Errorf("gfortran refuses to list `%s` in both `%s` and `%s`", v.Name, c.clashingClause(v).Kind, v.Attribute)
	case v.Attribute != sharing.Shared && v.Decl != nil && v.Decl.Has(host.InNamelist):
		return fmt.Errorf("`%s` is in a namelist group, so gfortran refuses to list it as %s", v.Name, v.Attribute)
	case c.mayCopyInVain(v):
		return fmt.Errorf("some builds may not use `%s`, and a clause would copy it in those too", v.Name)
	case v.Doubt == sharing.UnseenType:
		return fmt.Errorf("the attribute of `%s` depends on its type, which is not known", v.Name)
	case v.Attribute == sharing.Shared && isConst && c.isForOldCompilers():
		return fmt.Errorf("an #if test of the compiler's version chooses the directive, and GCC before 9 refuses to list the constant `%s` as shared", v.Name)
	case c.mayBeThreadprivateInIncluder(v.Decl):
		return fmt.Errorf("`%s` is threadprivate in a file that may include this header", v.Name)
	case c.isInherited(v):
		return c.checkInherited(v)
	}
	return nil
}

// isInherited reports whether a task takes a variable's attribute from the code around it.
func (c *Construct) isInherited(v *sharing.Variable) bool {
	name := c.Directive.Name
	return v.How == sharing.Implicit && v.Clause == nil && !name.Has(directives.Parallel) && !name.Has(directives.Teams)
}

// checkOneName returns an error if the construct knows a variable by two names, as renaming in a use statement allows.
// Compilers refuse to see it listed twice.
func (c *Construct) checkOneName(v *sharing.Variable) error {
	for _, other := range c.Variables {
		if other.Decl == v.Decl && v.Decl != nil && !c.lang.SameName(other.Name, v.Name) {
			return fmt.Errorf("`%s` and `%s` are one variable, which may be listed only once", v.Name, other.Name)
		}
	}
	return nil
}

// followsDefaultmap reports whether a defaultmap clause does something to a variable other than to copy it both ways.
func (c *Construct) followsDefaultmap(v *sharing.Variable) bool {
	clause := v.Device.Clause
	return clause != nil && clause.Kind == directives.ClauseDefaultmap && (clause.Keyword() != "tofrom" || c.isPointer(v.Decl))
}

// isInHead reports whether a use stands in the directive's own clauses, or in the head of a loop that it divides.
func (c *Construct) isInHead(use sharing.Use) bool {
	depth, _ := c.Region.LoopDepth(c.Directive)
	return c.lang.IsFortran() && (use.Stmt == c.Region.Stmt || slices.Contains(c.Region.Loops(depth), use.Stmt))
}

// clashingClause returns a clause that names a variable, and beside which gfortran takes no other clause for it.
func (c *Construct) clashingClause(v *sharing.Variable) *ast.Clause {
	kinds := []directives.ClauseKind{directives.ClauseAffinity, directives.ClauseNontemporal, directives.ClauseIsDevicePtr, directives.ClauseHasDeviceAddr}
	for clause := range c.Directive.ClausesOf(kinds...) {
		if c.lang.IsFortran() && c.isListedWhole(clause, v) {
			return clause
		}
	}
	return nil
}

func (c *Construct) isForOldCompilers() bool {
	test := c.Region.Stmt.Cond.String()
	return strings.Contains(test, "__GNUC__") || strings.Contains(test, "_OPENMP <")
}
