package scan

import "strings"

// SkipBlanks returns the place of the first C or C++ token from i on, or the end of the text, and whether
// more than splices lay between. Unless overLines is set, it stops at the newline that ends the logical line.
func SkipBlanks(text string, i int, overLines bool) (next int, spaced bool) {
	for i < len(text) {
		c := text[i]
		switch {
		case classes[c]&mayBeBlank == 0:
			return i, spaced
		case classes[c]&blank != 0, c == '\n' && overLines:
			i, spaced = i+1, true
			continue
		case c == '/':
			next = EndOfComment(text, i)
			spaced = spaced || next > i
		case strings.HasPrefix(text[i:], BOM):
			next = i + len(BOM)
		default:
			next = skipSplices(text, i)
		}
		if next == i {
			break
		}
		i = next
	}
	return i, spaced
}

// EndOfComment returns the end of the C or C++ comment that starts with the "/" at i, or i if none does. A
// line comment ends before its line ending.
func EndOfComment(text string, i int) int {
	second := skipSplices(text, i+1)
	switch byteAt(text, second) {
	case '/':
		end := endOfLine(text, second)
		for end < len(text) && spliceStart(text, end) < end {
			end = endOfLine(text, end+1)
		}
		return beforeCR(text, end)
	case '*':
		for end := second + 1; ; end++ {
			n := strings.IndexByte(text[end:], '/')
			if n < 0 {
				return len(text)
			}
			end += n
			if star := beforeSplices(text, end) - 1; star > second && text[star] == '*' {
				return end + 1
			}
		}
	}
	return i
}

// skipSplices steps over each backslash that ends a line. Like compilers, it allows blanks after the backslash.
func skipSplices(text string, i int) int {
	for i < len(text) && text[i] == '\\' {
		newline := endOfRun(text, i+1, blank)
		if byteAt(text, newline) != '\n' {
			break
		}
		i = newline + 1
	}
	return i
}

// StartOfLastLine returns where the last logical line of a C text starts, which splices may have joined from several.
func StartOfLastLine(text string) int {
	for {
		newline := strings.LastIndexByte(text, '\n')
		if newline < 0 || spliceStart(text, newline) == newline {
			return newline + 1
		}
		text = text[:newline]
	}
}

// spliceStart returns the place of the backslash that splices the newline, or else the newline's own.
func spliceStart(text string, newline int) int {
	i := newline - 1
	for i >= 0 && classes[text[i]]&blank != 0 {
		i--
	}
	if i >= 0 && text[i] == '\\' {
		return i
	}
	return newline
}

// beforeSplices steps back over the splices that end at i.
func beforeSplices(text string, i int) int {
	for i > 0 && text[i-1] == '\n' {
		start := spliceStart(text, i-1)
		if start == i-1 {
			break
		}
		i = start
	}
	return i
}

// Unsplice returns the text without its line splices.
func Unsplice(text string) string {
	var joined strings.Builder
	for i := skipSplices(text, 0); i < len(text); i = skipSplices(text, i+1) {
		joined.WriteByte(text[i])
	}
	return joined.String()
}

// EndOfLogicalLine returns the place of the newline that ends the C or C++ line going on at i, past any splices,
// comments and literals, or the end of the text.
func EndOfLogicalLine(text string, i int) int {
	end := endOfLine(text, i)
	if line := text[i:end]; strings.IndexByte(line, '/') < 0 && strings.IndexByte(line, '\\') < 0 && !strings.Contains(line, `R"`) {
		return end
	}
	for {
		if i, _ = SkipBlanks(text, i, false); i == len(text) || text[i] == '\n' {
			return i
		}
		i, _ = unsplicedToken(text, i)
	}
}
