package scope

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// This file finds all that a construct may refer to. Package sharing has what its text shows; compilers also count
// what macros and statement functions use, and a few list items.

// finder gathers the variables that a construct refers to.
type finder struct {
	*Construct
	found    []*sharing.Variable
	index    map[*host.Decl]int // into found
	followed map[followed]bool
}

// followed is a macro or a statement function, as it is used under one condition.
type followed struct {
	name string
	cond *host.Cond
}

// references returns the variables that a compiler may find in the construct, or why they cannot all be known.
func (c *Construct) references() ([]*sharing.Variable, error) {
	f := finder{Construct: c, found: slices.Clone(c.Variables), index: map[*host.Decl]int{}, followed: map[followed]bool{}}
	for i, v := range f.found {
		f.index[v.Decl] = i
	}
	if err := cmp.Or(c.checkDirective(c.Region, c.Directive), c.checkExtent()); err != nil {
		return nil, err
	}
	for clause := range c.Directive.ClausesOf(directives.ClauseAligned) {
		f.addItems(c.Region.Stmt, clause)
	}
	for clause := range c.Directive.ClausesOf(directives.ClauseReduction, directives.ClauseInReduction, directives.ClauseAllocate) {
		f.addExpressions(c.Region, clause)
	}
	for s := range c.statements {
		if err := f.statement(s); err != nil {
			return nil, err
		}
	}
	return f.found, nil
}

// checkDirective returns an error if a directive may have clauses, or items in them, that are not seen.
func (c *Construct) checkDirective(r *ast.Region, d *ast.Directive) error {
	where := "the directive"
	if r != c.Region {
		where = fmt.Sprintf("the directive on line %d", c.line(r.Stmt))
	}
	switch {
	case d.Broken || d.Name.IsZero():
		return errors.New(where + " could not be read")
	case d.HasOpaque():
		return errors.New("a macro whose definition is not certain may hide a clause of " + where + c.adviceOn(r.Stmt, r.Stmt.Pragma.Written))
	}
	for _, clause := range d.Clauses {
		for item := range clause.Items() {
			if isMacro := c.tree.Host.HasMacro(item.Name) && lookup(r.Stmt, item.Name) == nil; isMacro || strings.Contains(item.Name, "${") {
				return fmt.Errorf("`%s` may stand for any list in %s", item.Name, where)
			}
		}
	}
	return nil
}

// checkExtent returns an error unless all the construct's text can be read, at a bounded cost.
func (c *Construct) checkExtent() error {
	const deepest = 32
	if len(slices.Collect(c.context.Frames())) > deepest {
		return fmt.Errorf("it stands inside more than %d constructs", deepest)
	}
	if slices.ContainsFunc(c.tree.Diagnostics, func(d source.Diagnostic) bool {
		return d.Severity == source.Error && c.Region.Span().Contains(d.Span)
	}) {
		return errors.New("the construct has an error")
	}
	if len(c.Region.Body) == 0 && len(c.Region.Ends) == 0 {
		return errors.New("its statement is not found")
	}
	if c.hasSeveralExtents() {
		return errors.New("#if lines give the construct different statements in different builds")
	}
	for _, line := range c.text.HashLines(c.Region.Body.Span()) {
		if line.Name == "include" {
			return fmt.Errorf("the #include on line %d may use further variables", c.tree.Source.Line(line.Span.Start))
		}
	}
	return nil
}

// hasSeveralExtents reports whether some build has statements in the construct that follow its body here, since it lacks
// the statement or the end directive that ends that.
func (c *Construct) hasSeveralExtents() bool {
	r := c.Region
	var enders []*host.Stmt
	if len(r.Ends) == 0 || c.Directive.Association() == directives.LoopNest {
		enders = slices.DeleteFunc(slices.Clone(r.Body), func(s *host.Stmt) bool { return s.Kind == host.Directive || s.Kind == host.Label })
	} else {
		for _, end := range r.Ends {
			enders = append(enders, end.Stmt)
		}
	}
	if len(enders) == 0 || r.Stmt.Parent == nil {
		return false
	}
	open := r.Stmt.Cond // the builds in which the construct has not ended yet
	for _, s := range r.Stmt.Parent.Body[slices.Index(r.Stmt.Parent.Body, r.Stmt)+1:] {
		switch {
		case slices.Contains(enders, s):
			if open = open.And(s.Cond.Not()); !open.Possible() {
				return false
			}
		case s.Span.Start >= r.Body.Span().End && s.Kind != host.Directive && !open.Excludes(s.Cond):
			return true
		}
	}
	return false
}

// adviceOn says how to settle the macros among some tokens, if a header that was only guessed defines one.
func (c *Construct) adviceOn(s *host.Stmt, tokens []source.Token) string {
	for _, a := range s.AssumedMacros(tokens) {
		if a.Kind == host.GuessedHeader {
			return "; " + a.Header + " was only found by searching the tree, so " + nameFolder
		}
	}
	return ""
}

const nameFolder = "name its folder with -I"

func (f *finder) statement(s *host.Stmt) error {
	if s.Kind == host.Directive {
		return f.nested(f.tree.RegionOf(s))
	}
	tokens := s.Tokens()
	hasMacro := slices.ContainsFunc(tokens, func(t source.Token) bool { return f.isMacro(s, t) })
	switch {
	case s.Kind == host.Opaque && (f.lang.IsFortran() || len(tokens) == 0 || !f.isMacro(s, tokens[0])):
		return fmt.Errorf("the statement on line %d could not be read, and may use further variables", f.line(s))
	case hasMacro:
		if err := f.macrosIn(s); err != nil {
			return err
		}
	}
	f.defaults(s)
	for _, use := range f.sharing.Uses(s) {
		if err := f.checkListable(use.Decl); err != nil && !f.declares(use.Decl) {
			return err
		}
		if f.otherMeanings(s, use); use.Access&host.Called == 0 {
			continue
		}
		if err := f.callee(s, use.Name, use.Decl); err != nil {
			return err
		}
		if err := f.checkCallInHeader(s, use); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) nested(r *ast.Region) error {
	if r == nil {
		return nil
	}
	for _, variant := range r.Variants {
		if variant.Directive == nil || !variant.Live() {
			continue
		}
		if err := f.checkDirective(r, variant.Directive); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) addItems(s *host.Stmt, clause *ast.Clause) {
	for item := range clause.Items() {
		f.add(s, item.Name, host.Read)
	}
}

// addExpressions takes the variables in a clause's bounds and allocators, which Clang evaluates inside the construct.
func (f *finder) addExpressions(r *ast.Region, clause *ast.Clause) {
	for n := range ast.Preorder(clause) {
		if e, ok := n.(*ast.Expr); ok && !f.lang.IsFortran() {
			for _, use := range r.Stmt.UsesIn(r.Tree(e)) {
				f.add(r.Stmt, use.Name, host.Read)
			}
		}
	}
}

// add notes that a statement may refer to a variable.
func (f *finder) add(s *host.Stmt, name string, access host.Access) {
	f.addDeclared(s, name, lookup(s, name), access)
}

func (f *finder) addDeclared(s *host.Stmt, name string, d *host.Decl, access host.Access) {
	isVariable := d == nil && isLibraryVariable(name) || d != nil && (d.IsVariable() || d.Kind == host.Imported)
	if !isVariable || f.declares(d) {
		return
	}
	i, known := f.index[d]
	if d == nil {
		i = slices.IndexFunc(f.found, func(v *sharing.Variable) bool { return v.Name == name })
		known = i >= 0
	}
	if !known {
		i, f.found = len(f.found), append(f.found, f.sharing.Named(f.Region, f.Directive, f.context, name, d))
		f.index[d] = i
	}
	v := *f.found[i] // the analysis keeps the original
	v.Uses = append(slices.Clip(v.Uses), sharing.Use{Use: host.Use{Name: name, Decl: d, Access: access, Unsure: true}, Stmt: s})
	f.found[i] = &v
}

// callee follows a Fortran statement function, and returns an error if a name that is called may be an unseen macro.
func (f *finder) callee(s *host.Stmt, name string, d *host.Decl) error {
	if f.lang.IsFortran() {
		return f.statementFunction(s, name, d)
	}
	if f.isUnknownCallee(name, d) && (scan.InCapitals(name) || f.missingHeader() != "") {
		return f.undeclared(name)
	}
	return nil
}

// isUnknownCallee reports whether nothing in sight says what a name of C or C++ that is called stands for.
func (f *File) isUnknownCallee(name string, d *host.Decl) bool {
	return d == nil && !f.tree.Host.HasMacro(name) && !strings.Contains(name, "::") && !f.needsNoClause(name) && !isStandardFunction(name)
}
