package directives

import (
	"iter"
	"slices"

	"github.com/ompfront/ompfront/source"
)

// form is what a clause takes in parentheses.
type form struct {
	shape     Shape
	optional  bool    // the parentheses may be left out
	since     Version // when the argument was added, if later than the clause
	listSince Version // when a second argument was
	keywords  []Word
	modifiers []ModifierUse
	follow    bool // the modifiers come after the arguments
}

// Usage says how a clause is written on one directive.
type Usage struct {
	form    *form
	history History
	unique  bool
}

// Usage returns how the clause is written on the directive. If the directive does not take the clause, that is
// the clause's usual form, with a zero history.
func (k Kind) Usage(c ClauseKind) Usage {
	r := c.row()
	u := Usage{form: &r.form, unique: !r.repeatable}
	if r.variant != nil && slices.Contains(r.variant.on, k) {
		u.form, u.history = &r.variant.form, r.variant.history
	}
	if k < numKinds {
		u.history.Added = r.on[k]
	}
	return u
}

func (u Usage) row() *form {
	if u.form == nil {
		return &clauses[0].form
	}
	return u.form
}

// History returns the versions that have the clause on the directive.
func (u Usage) History() History { return u.history }

// Unique reports whether the clause may apply only once to each leaf and, if it takes a
// [ModVariableCategory], to each category.
func (u Usage) Unique() bool { return u.unique }

// Argument returns the form of the clause's arguments, and whether they may be left out with their parentheses.
func (u Usage) Argument() (shape Shape, optional bool) { return u.row().shape, u.row().optional }

// ArgumentHistory returns the versions in which the clause can have n arguments.
func (u Usage) ArgumentHistory(n int) History {
	switch n {
	case 0:
		return History{}
	case 1:
		return since(u.row().since)
	}
	return since(max(u.row().since, u.row().listSince))
}

// Keywords yields the words that a keyword argument can be.
func (u Usage) Keywords() iter.Seq[Word] { return slices.Values(u.row().keywords) }

// Modifiers yields the clause's modifiers. Since OpenMP 6.0 every clause also takes a [ModDirectiveName].
func (u Usage) Modifiers() iter.Seq[ModifierUse] { return slices.Values(u.row().modifiers) }

// ModifierHistory returns the versions in which the clause takes a modifier.
func (u Usage) ModifierHistory(m ModifierKind) History {
	for use := range u.Modifiers() {
		if use.Kind == m {
			return since(use.Added)
		}
	}
	if m == ModDirectiveName {
		return since(V6_0)
	}
	return History{}
}

// ModifierUse is a modifier as one clause takes it.
type ModifierUse struct {
	Kind     ModifierKind
	Added    Version // zero if the clause always took it
	Required bool
}

// Word is a keyword that is an argument or a modifier, or one of the predefined reduction operators.
type Word struct {
	text      string
	history   History
	addedToC  Version // if C and C++ got it later than Fortran
	languages languages
}

// String returns the word in lower case.
func (w Word) String() string { return w.text }

// In reports whether the language has the word.
func (w Word) In(lang source.Lang) bool { return w.languages.has(lang) }

// History returns the versions that have the word in a language.
func (w Word) History(lang source.Lang) History {
	h := w.history
	if !lang.IsFortran() {
		h.Added = max(h.Added, w.addedToC)
	}
	return h
}

// words returns words that are as old as what they belong to.
func words(texts ...string) []Word {
	list := make([]Word, len(texts))
	for i, text := range texts {
		list[i].text = text
	}
	return list
}

func newWord(text string, v Version) Word { return Word{text: text, history: since(v)} }
