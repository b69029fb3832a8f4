package directives

import (
	"fmt"
	"strings"

	"github.com/ompfront/ompfront/source"
)

// Categorize returns the longest directive name that the words start with, and how many of them it takes.
// Both are zero if there is none.
//
// An underscore may stand for a blank within a leaf's name. In Fortran, letter case does not matter, the blanks
// may be left out, and the word "+" may stand between leaves.
func Categorize(lang source.Lang, words ...string) (name Name, used int) {
	name, at := categorize(lang, words, false)
	return name, at.word
}

// CategorizeJoined is [Categorize] for fixed-form Fortran, where a name may run into the clause after it, as in
// "PARALLELDOSHARED". The name takes the first used words, and then the first bytes of the next.
func CategorizeJoined(words ...string) (name Name, used, bytes int) {
	name, at := categorize(source.FortranFixed, words, true)
	return name, at.word, at.offset
}

// place is a byte of a list of words.
type place struct{ word, offset int }

// matcher finds the names of leaves in a list of words.
type matcher struct {
	words   []string
	fortran bool
}

func categorize(lang source.Lang, words []string, joined bool) (best Name, end place) {
	m := matcher{words, lang.IsFortran()}
	n := Name{fortran: m.fortran}
	at, isEnd := m.match(place{}, "end")
	for n.end = isEnd; ; {
		k, next := m.leaf(&n, at)
		if k == 0 {
			return best, end
		}
		n.leaves[n.n] = k
		n.n++
		if n.complete() && (next.offset == 0 || joined) {
			best, end = n, next
		}
		if at = next; m.fortran && at.word < len(words) && words[at.word] == "+" {
			at.word++
		}
	}
}

var kindInitials = initials(Extension)

// leaf returns the leaf with the longest name that stands at a place and can be the next of n.
func (m *matcher) leaf(n *Name, at place) (leaf Kind, end place) {
	if at.word == len(m.words) {
		return 0, at
	}
	try := func(k Kind, spelling string) {
		next, ok := m.match(at, spelling)
		if ok && (next.word > end.word || next.word == end.word && next.offset > end.offset) {
			leaf, end = k, next
		}
	}
	if n.end && n.n == 0 {
		for k := BeginAssumes; k <= BeginMetadirective; k++ {
			try(k, n.spell(k))
		}
	}
	if m.fortran && n.takes(For) {
		try(For, "do")
	}
	for k, stop := kindInitials.of(m.words[at.word][at.offset:]); k < stop; k++ {
		if n.takes(k) && (k != For || !m.fortran) && (!n.end || k.Association() != Delimited) {
			try(k, kinds[k].name)
		}
	}
	return leaf, end
}

// match returns the place after a spelling if that stands at a place.
func (m *matcher) match(start place, spelling string) (place, bool) {
	at, i := start, 0
	for ; i < len(spelling) && at.word < len(m.words); i++ {
		word, want := m.words[at.word], spelling[i]
		if at.offset == len(word) {
			return start, false
		}
		got := word[at.offset]
		switch gap := want == ' ' || want == '_'; {
		case gap && got == '_' && at.offset > 0 && spelling[:i] != "begin":
		case gap && (at.offset == 0 || m.fortran):
			continue
		case got != want && (!m.fortran || got+('a'-'A') != want):
			return start, false
		}
		if at.offset++; at.offset < len(word) {
			continue
		}
		if at = (place{word: at.word + 1}); i+1 < len(spelling) && !strings.ContainsRune(" _", rune(spelling[i+1])) {
			return start, false
		}
	}
	if i < len(spelling) || at.offset > 0 && !m.fortran {
		return start, false
	}
	return at, true
}

// initialIndex gives, for each letter and one past the last, the first constant whose name starts with it or
// with a later one.
type initialIndex[T ~uint8] ['z' - 'a' + 2]T

// initials indexes the constants below end, which are in alphabetical order.
func initials[T interface {
	~uint8
	fmt.Stringer
}](end T) (index initialIndex[T]) {
	next := T(1)
	for i := range index {
		for next < end && int(next.String()[0]-'a') < i {
			next++
		}
		index[i] = next
	}
	return index
}

// of returns the range of constants whose names start as a word does, in either case.
func (index *initialIndex[T]) of(word string) (first, end T) {
	if word == "" || word[0]|0x20 < 'a' || word[0]|0x20 > 'z' {
		return 0, 0
	}
	i := word[0] | 0x20 - 'a'
	return index[i], index[i+1]
}
