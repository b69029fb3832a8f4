package scope

import (
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/sharing"
)

// checkInherited returns an error if the attribute that a task takes from its context is not sure.
func (c *Construct) checkInherited(v *sharing.Variable) error {
	if v.Decl == nil {
		return nil
	}
	if err := c.checkNotIncluded(v); err != nil {
		return err
	}
	differ := func(what string) error {
		return fmt.Errorf("compilers differ on whether a task shares `%s`, which %s", v.Name, what)
	}
	for frame := range c.context.Frames() {
		outer := c.sharing.Named(frame.Region, frame.Directive, ast.Context{Inner: frame.Outer}, v.Name, v.Decl)
		switch {
		case outer == nil:
		case frame.Directive.HasOpaque():
			return fmt.Errorf("a macro on line %d may change the attribute of `%s`", c.line(frame.Region.Stmt), v.Name)
		case outer.How != sharing.Implicit && outer.Attribute.IsPrivate():
			return nil
		case frame.Directive.Name.Has(directives.Parallel), frame.Directive.Name.Has(directives.Teams):
			return nil
		case frame.Directive.Name.Has(directives.Target) && v.Attribute == sharing.Shared:
			return differ("a `target` construct maps")
		}
	}
	switch own, home := c.Region.Func(), v.Decl.Scope.Func; {
	case home == nil || v.Decl.Has(host.Save):
	case c.lang.IsFortran() && home.Kind == host.Main && home == own:
		return differ("belongs to the main program")
	case !c.lang.IsFortran() && home != own:
		return differ("a lambda captures")
	case c.isAfterUnseenMacro():
		return fmt.Errorf("a macro before the task may open a parallel region, and so change the attribute of `%s`", v.Name)
	}
	return nil
}

// checkNotIncluded returns an error if an #include in a C or C++ function, whose text is not read, may declare a
// variable's name again before the task.
func (c *Construct) checkNotIncluded(v *sharing.Variable) error {
	fn := c.Region.Func()
	if c.lang.IsFortran() || fn == nil {
		return nil
	}
	from := fn.Stmt.Span.Start
	if v.Decl.Scope.Func != nil {
		from = v.Decl.Span.Start
	}
	for _, line := range c.text.HashLines(textfile.Span(from, c.Region.Stmt.Span.Start)) {
		if line.Name == "include" {
			return fmt.Errorf("the #include on line %d may declare another `%s`", c.tree.Source.Line(line.Span.Start), v.Name)
		}
	}
	return nil
}

// isAfterUnseenMacro reports whether an unknown macro stands directly before the construct or a statement around it.
func (c *Construct) isAfterUnseenMacro() bool {
	for s := c.Region.Stmt; s.Parent != nil && s.Kind != host.Function; s = s.Parent {
		siblings := s.Parent.Body
		i := slices.Index(siblings, s)
		for i > 0 && siblings[i-1].Kind == host.Directive {
			i--
		}
		if s.Parent.Kind == host.Opaque || i > 0 && siblings[i-1].Kind == host.Opaque && siblings[i-1].Span.End == siblings[i-1].Head.End {
			return true
		}
	}
	return false
}
