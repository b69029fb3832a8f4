package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file follows the macros that were not expanded, since #if arms or a -D option could give them several
// definitions. What any of those may refer to counts. Fortran's statement functions are followed in the same way.

// isMacro reports whether a token is a macro that was not expanded, since its definition is not certain.
func (f *File) isMacro(s *host.Stmt, t source.Token) bool {
	if t.Kind != source.Ident || !f.tree.Host.HasMacro(t.Text) {
		return false
	}
	_, isSettled := s.Expand([]source.Token{nameAt(s, t.Text)})
	d := lookup(s, t.Text)
	return !isSettled || t.Flags&source.Unsettled != 0 || d == nil || d.Has(host.Implicit) ||
		(d.Kind == host.FuncName || !isScalar(d)) && f.takesArguments(t.Text)
}

// takesArguments reports whether some definition of a macro has parameters. Other builds may have a function of its name.
func (f *File) takesArguments(name string) bool {
	return slices.ContainsFunc(f.tree.Host.MacroDefinitions(name), func(text string) bool { return strings.HasPrefix(text, "(") })
}

// isNumberMacro reports whether each definition of a macro is one number.
func (f *File) isNumberMacro(name string) bool {
	return !slices.ContainsFunc(f.tree.Host.MacroDefinitions(name), func(text string) bool {
		tokens := scan.Tokens(nil, text, 0, f.lang)
		return len(tokens) != 1 || tokens[0].Kind != source.Number
	})
}

// macrosIn follows the macros of a statement. Their arguments need not be expressions, so each name counts as a use.
func (f *finder) macrosIn(s *host.Stmt) error {
	for _, t := range s.Tokens() {
		if f.isMacro(s, t) {
			if err := f.macro(s, t.Text); err != nil {
				return err
			}
		}
	}
	for _, n := range f.freeNames(s.Tokens(), nil) {
		isOwn := slices.ContainsFunc(s.Decls, func(d *host.Decl) bool { return d.Name == n.text })
		if !isOwn && !n.isCalled && s.Kind == host.Opaque {
			f.add(s, n.text, host.Escape)
		}
	}
	return nil
}

// freeName is a name, with any qualifiers, that may stand for something in the scope around some tokens.
type freeName struct {
	text     string
	isCalled bool
}

// freeNames returns the names among some tokens, less members, attributes and those that are bound. One that the
// tokens declare with a built-in type is bound to the end of its braces.
func (f *File) freeNames(tokens scan.Run, bound []string) (names []freeName) {
	var outer [][]string // what is bound outside each open brace
	keyword := func(i int) scan.Keyword {
		if i < 0 || f.lang.IsFortran() {
			return scan.NoKeyword
		}
		return scan.KeywordOf(tokens[i].Text, f.lang == source.CPP)
	}
	for i := 0; i < len(tokens); i++ {
		name := tokens[i].Text
		isMember := tokens.Is(i-1, ".") || tokens.Is(i-1, "->") || tokens.Is(i-1, "%") && f.lang.IsFortran()
		switch {
		case tokens.Is(i, "{"):
			outer = append(outer, bound)
		case tokens.Is(i, "}") && len(outer) > 0:
			bound, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case keyword(i) == scan.KwAttribute && tokens.Is(i+1, "("):
			i = tokens.Skip(i+1) - 1
		case tokens[i].Kind != source.Ident || isMember || tokens.Is(i+1, "::") || keyword(i) != scan.NoKeyword:
		case keyword(i - 1).IsType():
			bound = append(slices.Clip(bound), name)
		case !slices.ContainsFunc(bound, func(other string) bool { return f.lang.SameName(other, name) }):
			for j := i; tokens.Is(j-1, "::") && tokens.IsName(j-2); j -= 2 {
				name = tokens[j-2].Text + "::" + name
			}
			names = append(names, freeName{name, tokens.Is(i+1, "(")})
		}
	}
	return names
}

// definition takes each free name in the text of a macro or a statement function for a use at a statement.
func (f *finder) definition(s *host.Stmt, text []source.Token, parameters []string) (err error) {
	for _, n := range f.freeNames(text, parameters) {
		switch d := lookup(s, n.text); {
		case f.isMacro(s, nameAt(s, n.text)):
			err = f.macro(s, n.text)
		case n.isCalled && (d == nil || f.lang.IsFortran() && !d.Has(host.Array|host.Pointer)):
			err = f.callee(s, n.text, d)
		case d != nil, isLibraryVariable(n.text):
			f.add(s, n.text, host.Escape)
		case f.lang.IsFortran() || !f.needsNoClause(n.text):
			err = f.undeclared(n.text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) macro(s *host.Stmt, name string) error {
	if f.followed[followed{name, s.Cond}] {
		return nil
	}
	f.followed[followed{name, s.Cond}] = true
	if advice := f.adviceOn(s, []source.Token{nameAt(s, name)}); advice != "" {
		return fmt.Errorf("the macro `%s` may use further variables%s", name, advice)
	}
	if err := f.checkNoDefault(s, name); err != nil {
		return err
	}
	for _, definition := range f.tree.Host.MacroDefinitions(name) {
		var parameters []string
		if list, body, ok := strings.Cut(definition, ")"); ok && strings.HasPrefix(definition, "(") {
			parameters, definition = strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("(,. \t", r) }), body
		}
		body := scan.Tokens(nil, definition, 0, f.lang)
		pastes := slices.ContainsFunc(body, func(t source.Token) bool { return t.Text == "##" }) && !strings.Contains(definition, "__VA_ARGS__")
		if pastes || strings.Contains(definition, "_Pragma") {
			return fmt.Errorf("the macro `%s` has no certain definition, and one of them makes names or directives", name)
		}
		if err := f.definition(s, body, parameters); err != nil {
			return fmt.Errorf("in the macro `%s`, %w", name, err)
		}
	}
	return nil
}

func (f *finder) statementFunction(s *host.Stmt, name string, d *host.Decl) error {
	if d == nil || d.Scope.Stmt == nil || f.followed[followed{f.lang.Fold(name), s.Cond}] {
		return nil
	}
	f.followed[followed{f.lang.Fold(name), s.Cond}] = true
	for _, definition := range d.Scope.Stmt.Body {
		run := scan.Run(definition.Tokens())
		if definition.Kind != host.Declaration || run.Assignment() <= 0 || !f.lang.SameName(run[0].Text, name) {
			continue
		}
		var dummies []string
		for _, t := range run[1:run.Assignment()] {
			dummies = append(dummies, t.Text)
		}
		if err := f.definition(s, run[run.Assignment()+1:], dummies); err != nil {
			return fmt.Errorf("in the statement function `%s`, %w", name, err)
		}
	}
	return nil
}
