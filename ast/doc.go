// Package ast holds the trees that the parser package makes.
//
// A [Directive] has a name, arguments and clauses. There is one [Clause] type for all clauses: its modifiers and
// arguments are typed nodes, such as [Item], [Expr] and [Selector]. Every [Node] has a span in its file, can be
// walked by [Inspect] or [Preorder], and prints in canonical form, also if it was built in Go.
//
// A [File] holds a [Region] for each directive, which ties it to its statement and to the directives around it.
//
// The base language's expressions and types stay as tokens. Nothing here knows what a name means.
package ast
