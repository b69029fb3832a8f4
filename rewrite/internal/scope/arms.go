package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// This file finds the #if test under which a clause may list a variable of some arms only.

// entry returns the entry for a variable. If isHarmless, it may also be listed in builds that do not use it.
func (c *Construct) entry(v *sharing.Variable, opening, item string, isHarmless bool) (Entry, error) {
	entry, here := Entry{Opening: opening, Item: item}, c.Region.Stmt.Cond
	var places []*host.Stmt
	var inner []*host.Stmt // those that use it only in an arm inside them, and so not whenever they are compiled
	for _, use := range v.Uses {
		if c.isInInnerArm(use.Stmt, use.Span.Start) {
			inner = append(inner, use.Stmt)
		} else {
			places = append(places, use.Stmt)
		}
	}
	isAlwaysUsed := here.Implies(anyOf(places))
	declarations, hasRival := c.declarations(v)
	isUnsure := isOnlyInMacros(v) || slices.ContainsFunc(declarations, c.isConditional) && c.mayAllBeDropped(v)
	isSurelyDeclared := isAlwaysUsed && !isUnsure // or the file would not compile
	switch {
	case !hasRival && (isSurelyDeclared || isHarmless && c.isAlwaysDeclared(declarations)):
		return entry, nil
	case !anyOf(inner).Implies(anyOf(places)):
		return entry, fmt.Errorf("`%s` belongs to an #if arm inside the statement on line %d", v.Name, c.line(inner[0]))
	case hasRival || isUnsure:
		// Where it is used, the name may be something else. Only the arms of its declarations are sure.
		if places = nil; !isHarmless && !isAlwaysUsed {
			return entry, fmt.Errorf("#if arms give `%s` different meanings", v.Name)
		}
		for _, d := range declarations {
			if d.File() != c.tree.Host || d.Stmt == nil {
				return entry, fmt.Errorf("`%s` is a variable only in some #if arms of %s", v.Name, d.File().Source.Name())
			}
			if c.isInInnerArm(d.Stmt, d.Span.Start) {
				return entry, fmt.Errorf("`%s` belongs to an #if arm inside the declaration on line %d", v.Name, c.line(d.Stmt))
			}
			places = append(places, d.Stmt)
		}
		if here.Implies(anyOf(places)) {
			return entry, nil
		}
	}
	test, ok := c.testOf(places)
	if !ok {
		return entry, fmt.Errorf("`%s` belongs to some arms of a conditional whose test cannot be repeated at the directive", v.Name)
	}
	entry.Test, entry.Cond = test, anyOf(places)
	return entry, nil
}

// isOnlyInMacros reports whether only some definition of a macro may refer to a variable.
func isOnlyInMacros(v *sharing.Variable) bool {
	return v.Decl != nil && !slices.ContainsFunc(v.Uses, func(use sharing.Use) bool { return !use.Unsure || !use.Span.IsZero() })
}

// isConditional reports whether some build has the directive, but not a declaration.
func (c *Construct) isConditional(d *host.Decl) bool {
	return d.Stmt != nil && (!c.Region.Stmt.Cond.Implies(c.condOf(d)) || c.isInInnerArm(d.Stmt, d.Span.Start))
}

// anyOf returns the condition under which one of some statements is compiled.
func anyOf(places []*host.Stmt) *host.Cond {
	var conds []*host.Cond
	union := (*host.Cond)(nil).Not()
	for _, s := range places {
		if !slices.Contains(conds, s.Cond) {
			conds, union = append(conds, s.Cond), union.Or(s.Cond)
		}
	}
	return union
}

// declarations returns those of a variable, and whether another #if arm makes its name a constant or a macro.
func (c *Construct) declarations(v *sharing.Variable) (found []*host.Decl, hasRival bool) {
	if v.Decl == nil {
		return nil, false
	}
	at := c.Region.Stmt
	for _, d := range at.Scope.LookupAll(v.Name, at.Span.Start) {
		switch {
		case d.IsVariable():
			found = append(found, d)
		case d.Stmt != nil && d.Stmt.Cond != nil && d.Kind != host.TypeName && !d.Stmt.Cond.Excludes(at.Cond):
			hasRival = true
		}
	}
	if !slices.Contains(found, v.Decl) {
		found = append(found, v.Decl)
	}
	_, isSettled := at.Expand([]source.Token{nameAt(at, v.Name)})
	isObjectLike := slices.ContainsFunc(c.tree.Host.MacroDefinitions(v.Name), func(text string) bool { return !strings.HasPrefix(text, "(") })
	return found, hasRival || !isSettled || isObjectLike && !c.isAlwaysDeclared(found)
}

func (c *Construct) isAlwaysDeclared(declarations []*host.Decl) bool {
	union := (*host.Cond)(nil).Not()
	for _, d := range declarations {
		if d.Stmt == nil {
			return true
		}
		// Any of the use statements on the way to a module's variable may stand in an arm.
		if c.lang.IsFortran() && !d.Has(host.Implicit) && !c.isInScopeOf(d) {
			return false
		}
		if place, seen := c.tree.Host.Place(d.Stmt); seen && !c.isInInnerArm(d.Stmt, d.Span.Start) {
			union = union.Or(place.Cond)
		}
	}
	return len(declarations) == 0 || c.Region.Stmt.Cond.Implies(union)
}

func (c *Construct) isInScopeOf(d *host.Decl) bool {
	for s := c.Region.Stmt.Scope; s != nil; s = s.Outer {
		if s == d.Home() {
			return true
		}
	}
	return false
}

// testOf returns the #if expression that holds at the directive just if one of some statements is compiled. It repeats
// the file's own tests, so it is right in every build.
func (c *Construct) testOf(places []*host.Stmt) (test string, ok bool) {
	at := c.Region.Stmt.Span.Start
	var alternatives []string
	for _, s := range places {
		var tests []string
		for arm := c.text.ArmAt(s.Span.Start); arm != nil && (at < arm.Line.Start || arm.End < at); arm = arm.Outer {
			for a := arm; a != nil; a = a.Prev {
				if !c.isRepeatable(a.Line, at) {
					return "", false
				}
				if own := c.expressionOf(a.Line, a != arm); own != "" {
					tests = slices.Insert(tests, 0, own)
				}
			}
		}
		if len(tests) == 0 { // fypp has made the condition
			return "", false
		}
		if all := strings.Join(tests, " && "); !slices.Contains(alternatives, all) {
			alternatives = append(alternatives, all)
		}
	}
	return strings.Join(alternatives, " || "), true
}

// expressionOf returns the test of an #if line, or its opposite, in a form that can stand beside "&&". It is "" for #else.
func (c *Construct) expressionOf(line source.Span, opposite bool) string {
	words := scan.Tokens(nil, scan.Unsplice(c.tree.Source.Slice(line)), 0, source.C)
	if len(words) < 3 || words[1].Text == "else" {
		return ""
	}
	var text string
	if name := words[1].Text; strings.HasSuffix(name, "def") {
		text, opposite = "defined("+words[2].Text+")", opposite != strings.HasSuffix(name, "ndef")
	} else {
		for _, word := range words[2:] {
			if word.Flags&source.Spaced != 0 && text != "" {
				text += " "
			}
			text += word.Text
		}
		if isDefined := len(words) == 6 && words[2].Text == "defined" && words[3].Text == "("; !isDefined {
			text = "(" + text + ")"
		}
	}
	if opposite {
		return "!" + text
	}
	return text
}

// isRepeatable reports whether an #if line's test has the same value at another place.
func (c *Construct) isRepeatable(line source.Span, at source.Pos) bool {
	test := c.tree.Source.Slice(line)
	words := scan.Tokens(nil, scan.Unsplice(test), 0, source.C)
	mentions := func(name string) bool {
		return slices.ContainsFunc(words, func(t source.Token) bool { return t.Text == name })
	}
	// A macro's value may name further macros.
	isIndirect := !strings.Contains(test, "def") || len(words) > 6
	changes := func(h textfile.HashLine) bool {
		defines := h.Name == "define" || h.Name == "undef"
		return h.Name == "include" || defines && (isIndirect || mentions(h.Operand))
	}
	return isReadable(words) && !mentions("__LINE__") && !mentions("__COUNTER__") &&
		!slices.ContainsFunc(c.text.HashLines(textfile.Span(min(at, line.Start), max(at, line.Start))), changes)
}

// isReadable reports whether the test of an #if line is an expression. Any other could not be recognised as a part of
// a longer test.
func isReadable(line []source.Token) bool {
	if len(line) < 3 || line[1].Text != "if" && line[1].Text != "elif" {
		return true
	}
	_, err := host.ParseExpr(line[2:], source.CPP)
	return err == nil || slices.ContainsFunc(line, func(t source.Token) bool { return strings.HasPrefix(t.Text, "__has_include") })
}
