package fskim

import (
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/source"
)

// nodes is where the tree of a file is made, with those of the files that it includes.
type nodes struct {
	arena     *arena.Arena
	stmts     arena.Slab[host.Stmt]
	lists     arena.Slab[*host.Stmt]
	decls     arena.Slab[host.Decl]
	declLists arena.Slab[*host.Decl]
	tokens    arena.Slab[source.Token]
}
