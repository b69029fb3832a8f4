package fskim

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/text/scan"
)

// hasCandidate reports whether the text may hold a directive or a near miss. Each has a "$" or one of
// bareSentinels, or comes from a macro.
func (s *skimmer) hasCandidate() bool {
	text := s.text.Text
	if occurs(text, "$", mayBeInSentinel) {
		return true
	}
	for at := range scan.FoldedIndexes(text, "omp") {
		if slices.Contains(bareSentinels[:], text[at:min(at+len("omp "), len(text))]) && mayBeBareSentinel(text[:at]) {
			return true
		}
	}
	if !s.text.Preprocessed {
		return false
	}
	return s.opts.DirectiveMacros == nil ||
		slices.ContainsFunc(s.opts.DirectiveMacros(), func(name string) bool { return strings.Contains(text, name) })
}

// maySeeVariants reports whether a module or an included file may give variants to a procedure that the file calls.
func (s *skimmer) maySeeVariants() bool {
	library, root := s.opts.Library, s.opts.Config.Root
	if library == nil {
		return false
	}
	usesModule := false
	for line := range strings.Lines(strings.TrimPrefix(s.text.Text, scan.BOM)) {
		first := 0
		for first < len(line) && (line[first] == ' ' || line[first] == '\t' || line[first] == '#') {
			first++
		}
		if len(line) < first+len("use") {
			continue
		}
		switch start := line[first:]; [2]byte{start[0] | 0x20, start[1] | 0x20} {
		case [2]byte{'u', 's'}, [2]byte{'s', 'u'}:
			word, _ := firstWord(start)
			usesModule = usesModule || isOneOf(word, "use", "submodule")
		case [2]byte{'i', 'n'}:
			if !hasPrefix(start, "include") {
				continue
			}
			_, rest := firstWord(start)
			if name, quoted := nameInQuotes(rest); name != "" && s.pp.MayDeclareVariants(name, quoted) {
				return true
			}
		}
	}
	return usesModule && isBelow(s.opts.Path, root) && library.index(root).Variants
}

// occurs reports whether a word stands somewhere in a text between what a test accepts.
func occurs(text, word string, test func(before, after string) bool) bool {
	for at := 0; ; at += len(word) {
		i := strings.Index(text[at:], word)
		if i < 0 {
			return false
		}
		if at += i; test(text[:at], text[at+len(word):]) {
			return true
		}
	}
}

func endsWithAny(text, chars string) bool {
	return text != "" && strings.IndexByte(chars, text[len(text)-1]) >= 0
}

// mayBeInSentinel judges a "$". Fixed form often has one as its continuation mark, also in comments.
func mayBeInSentinel(before, after string) bool {
	return endsWithAny(before, "!cC*pP") || hasPrefix(strings.TrimLeft(after, " \t!"), "omp")
}

// mayBeBareSentinel judges an "omp", which is not one at the end of a word such as "icomp".
func mayBeBareSentinel(before string) bool {
	switch {
	case endsWithAny(before, "cC"): // a comment's mark in column 1
		return len(before) == 1 || endsWithAny(before[:len(before)-1], "\n\xbf") // the second ends a byte order mark
	case endsWithAny(before, "sS"):
		return endsWithAny(before[:len(before)-1], "!cC*")
	}
	return before == "" || before[len(before)-1]|0x20-'a' >= 26
}
