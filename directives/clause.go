package directives

import (
	"iter"

	"github.com/ompfront/ompfront/source"
)

type clauseRow struct {
	name       string
	history    History
	languages  languages
	properties Property
	route      route
	on         [numKinds]uint8
	summary    string
}

type route uint8

const (
	toAll route = iota
	toInnermost
	toOutermost
)

// Clauses yields every clause in alphabetical order.
func Clauses() iter.Seq[ClauseKind] { return upTo(numClauses) }

// LookupClause returns the clause with a name in lower case, or zero.
func LookupClause(name string) ClauseKind {
	for c := range Clauses() {
		if c.String() == name {
			return c
		}
	}
	return 0
}

func (c ClauseKind) row() *clauseRow { return row(clauses[:], c) }

// String returns the clause's name.
func (c ClauseKind) String() string { return c.row().name }

// Summary says in one sentence what the clause does.
func (c ClauseKind) Summary() string { return c.row().summary }

// History returns the versions that have the clause on any directive.
func (c ClauseKind) History() History { return c.row().history }

// In reports whether the language has the clause.
func (c ClauseKind) In(lang source.Lang) bool { return c.row().languages.has(lang) }

// Has reports whether the clause has any of the properties.
func (c ClauseKind) Has(p Property) bool { return c.row().properties&p != 0 }

// Directives yields the leaf directives that take the clause, in alphabetical order.
func (c ClauseKind) Directives() iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for k := range Kinds() {
			if k.Allows(c) && !yield(k) {
				return
			}
		}
	}
}

// ModifiersFollow reports whether the clause's modifiers are written after its arguments, as linear's are.
func (c ClauseKind) ModifiersFollow() bool {
	return c == ClauseLinear || c == ClauseAligned || c == ClauseDefault || c == ClauseDefaultmap
}
