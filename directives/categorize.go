package directives

import (
	"strings"

	"github.com/ompfront/ompfront/source"
)

// Categorize returns the longest directive name that the words start with, and how many of them it takes.
// Both are zero if there is none.
//
// An underscore may stand for a blank within a leaf's name. In Fortran, letter case does not matter, the blanks
// may be left out, and the word "+" may stand between leaves.
func Categorize(lang source.Lang, words ...string) (name Name, used int) {
	name, at := categorize(lang.IsFortran(), words, false)
	return name, at.word
}

// CategorizeJoined is [Categorize] for fixed-form Fortran, where a name may run into the clause after it, as in
// "PARALLELDOSHARED". The name takes the first used words, and then the first bytes of the next.
func CategorizeJoined(words ...string) (name Name, used, bytes int) {
	name, at := categorize(true, words, true)
	return name, at.word, at.offset
}

// place is a byte of a list of words.
type place struct{ word, offset int }

func categorize(fortran bool, words []string, joined bool) (best Name, end place) {
	n, at := Name{fortran: fortran}, place{}
	for at.word < len(words) && n.extend(words, &at) {
		if n.complete() && (at.offset == 0 || joined) {
			best, end = n, at
		}
		if fortran && at.word < len(words) && words[at.word] == "+" {
			at.word++
		}
	}
	return best, end
}

// extend adds to the name the longest leaf that stands at a place and can come next, and moves past it.
func (n *Name) extend(words []string, at *place) bool {
	var found *trieNode
	node, offset := &trie[0], at.offset
search:
	for i := at.word; i < len(words); i, offset = i+1, 0 {
		for word := words[i]; offset < len(word); {
			if node = node.step(word[offset], n.fortran); node == nil {
				break search
			}
			if offset++; node.leaf == 0 || offset < len(word) && !n.fortran || !n.takesNode(node) {
				continue
			}
			if found, *at = node, (place{i, offset}); offset == len(word) {
				*at = place{word: i + 1}
			}
		}
		if node.next[gap] == 0 {
			break
		}
		node = &trie[node.next[gap]]
	}
	if found == nil {
		return false
	}
	n.leaves[n.n] = found.leaf
	n.n, n.end = n.n+1, n.end || found.end
	return true
}

func (n *Name) takesNode(node *trieNode) bool {
	return n.takes(node.leaf) && (!node.end || n.n == 0) && (node.leaf != For || node.fortran == n.fortran)
}

// trieNode is a start of a leaf's name, or of its end directive's.
type trieNode struct {
	next    [gap + 1]uint16 // by letter; 0 if no name goes on so
	leaf    Kind            // the one whose name stops here
	end     bool
	fortran bool // it is spelled for Fortran
	rigid   bool // no underscore can stand for the gap after it
}

// gap is the index for the blank between two words.
const gap = 'z' - 'a' + 1

func (node *trieNode) step(c byte, fortran bool) *trieNode {
	if fortran && c >= 'A' && c <= 'Z' {
		c += 'a' - 'A'
	}
	var next uint16
	switch letter := c - 'a'; {
	case letter < gap:
		if next = node.next[letter]; next == 0 && fortran && node.next[gap] != 0 {
			next = trie[node.next[gap]].next[letter]
		}
	case c == '_' && !node.rigid:
		next = node.next[gap]
	}
	if next == 0 {
		return nil
	}
	return &trie[next]
}

var trie = func() []trieNode {
	const enough = 1024
	nodes := make([]trieNode, 1, enough)
	add := func(name Name) {
		at, text := 0, name.String()
		for i := range len(text) {
			edge := text[i] - 'a'
			if edge >= gap {
				edge, nodes[at].rigid = gap, text[:i] == "begin" || text[:i] == "end"
			}
			if nodes[at].next[edge] == 0 {
				nodes[at].next[edge] = uint16(len(nodes))
				nodes = append(nodes, trieNode{})
			}
			at = int(nodes[at].next[edge])
		}
		// "end metadirective" ends the leaf that starts with "begin".
		if node := &nodes[at]; !strings.HasPrefix(node.leaf.String(), "begin ") {
			node.leaf, node.end, node.fortran = name.First(), name.end, name.fortran
		}
	}
	for _, name := range []Name{NameOf(source.FortranFree, For), NameOf(source.FortranFree, For).End()} {
		add(name)
	}
	for k := range Kinds() {
		add(NameOf(source.C, k))
		add(NameOf(source.C, k).End())
	}
	return nodes
}()
