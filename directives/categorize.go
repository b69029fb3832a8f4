package directives

import "github.com/ompfront/ompfront/source"

// Categorize returns the longest directive name that the words start with, and how many of them it takes.
// The name is zero if there is none.
//
// An underscore may stand for a blank within a leaf's name. In Fortran, letter case does not matter, the blanks
// may be left out, and the word "+" may stand between leaves. In fixed form the name may also end
// inside a word, as in "PARALLELDOSHARED"; that word then does not count as used.
func Categorize(lang source.Lang, words ...string) (name Name, used int) {
	name, at := categorize(lang.IsFortran(), words, lang == source.FortranFixed)
	return name, at.word
}

// place is a byte of a list of words.
type place struct{ word, offset int }

func categorize(fortran bool, words []string, joined bool) (best Name, end place) {
	n, at := Name{fortran: fortran}, place{}
	for at.word < len(words) && n.extend(words, &at) {
		if n.complete() && (at.offset == 0 || joined) {
			best, end = n, at
		}
		if !opensCompound[n.leaves[n.n-1]] {
			break
		}
		if fortran && at.word < len(words) && words[at.word] == "+" {
			at.word++
		}
	}
	return best, end
}

// extend adds to the name the longest leaf that stands at a place and can come next, and moves past it.
func (n *Name) extend(words []string, at *place) bool {
	edges := &names.exact
	if n.fortran {
		edges = &names.anyCase
	}
	var found *trieNode
	node, offset := &names.nodes[root], at.offset
search:
	for i := at.word; i < len(words); i, offset = i+1, 0 {
		word := words[i]
		for uint(offset) < uint(len(word)) {
			edge := edges[word[offset]]
			offset++
			state := node.next[edge]
			if state == 0 && n.fortran { // a blank may be left out
				state = names.at(node.next[blank]).next[edge]
			}
			if state == 0 {
				break search
			}
			node = names.at(state)
			switch {
			case node.leaf == 0, offset < len(word) && !n.fortran, !n.takesNode(node):
			case offset < len(word):
				found, *at = node, place{i, offset}
			default:
				found, *at = node, place{word: i + 1}
			}
		}
		if node.next[blank] == 0 {
			break
		}
		node = names.at(node.next[blank])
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
