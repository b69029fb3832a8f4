package directives

import (
	"strings"

	"github.com/ompfront/ompfront/source"
)

// trie holds the names of the leaves and of their end directives.
type trie struct {
	nodes          [trieSize]trieNode // the first is a dead end
	used           uint16
	exact, anyCase [256]uint8 // the edge for each byte
}

// trieNode is a start of a name.
type trieNode struct {
	next    [numEdges]uint16
	leaf    Kind // the one whose name stops here
	end     bool
	fortran bool    // it is spelled for Fortran
	_       [3]byte // 64 bytes in all are quicker to index
}

const (
	trieSize = 1024
	root     = 1

	// The edges from 1 to 26 are the letters, and edge 0 leads nowhere.
	blank      = 27
	underscore = 28
	numEdges   = 29
)

// names is never changed once it is built.
var names = newTrie()

func newTrie() *trie {
	names := &trie{used: root + 1}
	for i := range uint8(26) {
		names.exact['a'+i], names.anyCase['a'+i], names.anyCase['A'+i] = i+1, i+1, i+1
	}
	names.exact['_'], names.anyCase['_'] = underscore, underscore
	end := names.grow(root, "end ")
	add := func(name Name) {
		names.stop(names.grow(root, name.spell(name.First())), name)
		name = name.End()
		names.stop(names.grow(end, name.spell(name.First())), name)
	}
	add(NameOf(source.FortranFree, For))
	for k := range Kinds() {
		add(NameOf(source.C, k))
	}
	return names
}

// grow adds the way for some text after a state, and returns the state at its end.
func (t *trie) grow(state uint16, text string) uint16 {
	for i := range len(text) {
		node, edge := &t.nodes[state], t.exact[text[i]]
		if edge == 0 || edge == underscore {
			edge = blank
		}
		if node.next[edge] == 0 {
			node.next[edge] = t.used
			t.used++
		}
		if edge == blank && text[:i] != "begin" && text[:i] != "end" {
			node.next[underscore] = node.next[blank]
		}
		state = node.next[edge]
	}
	return state
}

// stop lets a name end at a state.
func (t *trie) stop(state uint16, name Name) {
	// "end metadirective" ends the leaf that starts with "begin".
	if node := &t.nodes[state]; !strings.HasPrefix(node.leaf.String(), "begin ") {
		node.leaf, node.end, node.fortran = name.First(), name.end, name.fortran
	}
}

// at returns the node of a state. The remainder spares a check of the bound.
func (t *trie) at(state uint16) *trieNode { return &t.nodes[state%trieSize] }
