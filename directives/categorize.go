package directives

import (
	"strings"

	"github.com/ompfront/ompfront/source"
)

// Categorize returns the longest directive name that the words start with, and how many of them it takes.
// Both are zero if there is none. In Fortran letter case does not matter.
func Categorize(lang source.Lang, words ...string) (name Name, used int) {
	n, at := Name{fortran: lang.IsFortran()}, 0
	end := len(words) > 0 && strings.EqualFold(words[0], "end")
	if end {
		at++
	}
	for {
		var best Name
		size := 0
		for k := range Kinds() {
			text := n.spell(k)
			if end {
				text = strings.TrimPrefix(text, "begin ")
			}
			count := strings.Count(text, " ") + 1
			if next, ok := n.with(k); ok && count > size && at+count <= len(words) && strings.EqualFold(text, strings.Join(words[at:at+count], " ")) {
				best, size = next, count
			}
		}
		if size == 0 {
			return name, used
		}
		if n, at = best, at+size; n.complete() {
			name, used = n, at
			name.end = end
		}
	}
}
