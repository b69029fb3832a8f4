package source

import (
	"iter"
	"slices"
	"strings"
)

// detectLang decides a file's language from its name and, where that leaves doubt, its text.
func detectLang(name, text string) Lang {
	switch lang, _ := LangOf(name); {
	case lang == FortranFixed:
		return detectForm(text, FortranFixed)
	case lang != 0:
		return lang
	case isFortran(text):
		return detectForm(text, FortranFree)
	}
	return CPP
}

// fortranStarts are words that start Fortran statements, and seldom a line of C.
var fortranStarts = []string{
	"integer", "real", "logical", "character", "complex", "doubleprecision", "precision", "implicit", "common",
	"parameter", "dimension", "external", "intrinsic", "equivalence", "save", "data", "namelist", "use", "module",
	"submodule", "program", "subroutine", "function", "interface", "contains", "type", "call", "allocate",
	"deallocate", "end", "enddo", "endif", "include", "pure", "elemental", "recursive",
}

// telling yields the lines that can tell a language: not blank ones, "#" lines or C comments.
func telling(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text, spliced := strings.TrimPrefix(text, "\ufeff"), false
		for text != "" {
			line, rest, _ := strings.Cut(text, "\n")
			code := strings.TrimSpace(line)
			switch {
			case spliced || strings.HasPrefix(code, "#"):
				spliced = strings.HasSuffix(code, `\`)
			case strings.HasPrefix(code, "/*"):
				_, rest, _ = strings.Cut(text[strings.Index(text, "/*")+2:], "*/")
			case code != "" && !yield(strings.TrimRight(line, " \t\r")):
				return
			}
			text = rest
		}
	}
}

// isFortran reads until the text is plainly C or plainly Fortran, which for a C header is within a few lines.
func isFortran(text string) bool {
	const enough = 3
	signs := 0
	for line := range telling(text) {
		code := strings.TrimLeft(line, " \t")
		switch {
		case hasSentinel(code):
			return true
		case code[0] == '!', isFixedComment(line):
			signs++
		case strings.HasPrefix(code, "//"), strings.ContainsAny(code[len(code)-1:], ";{}"):
			return false
		case startsStatement(code):
			signs++
		}
		if signs == enough {
			break
		}
	}
	return signs > 0
}

func hasSentinel(code string) bool {
	return len(code) >= len("!$omp") && strings.ContainsAny(code[:1], "!cC*") && strings.EqualFold(code[1:5], "$omp")
}

// isFixedComment reports whether a line is a comment in fixed form, and no statement in free form or in C.
func isFixedComment(line string) bool {
	rest := strings.TrimLeft(line[1:], " \t")
	switch line[0] {
	case '*':
		return !strings.HasSuffix(line, ";") && !strings.HasSuffix(line, "&")
	case 'c', 'C':
		if strings.HasSuffix(line, "&") || strings.IndexAny(rest, "(%[") == 0 || strings.IndexByte(rest, '=') == 0 && !strings.HasPrefix(rest, "==") {
			return false
		}
		return len(line) == 1 || strings.ContainsAny(line[1:2], " \t$-*=.#") || strings.HasPrefix(strings.ToLower(line), "ccc")
	}
	return false
}

func startsStatement(code string) bool {
	word := code
	if end := strings.IndexAny(code, " \t(*,:/"); end >= 0 {
		word = code[:end]
	}
	if word = strings.ToLower(word); word == "double" {
		return startsStatement(strings.TrimLeft(code[len(word):], " \t"))
	}
	return slices.Contains(fortranStarts, word)
}

// detectForm returns the source form that Fortran text plainly has, or else the usual one for its name.
func detectForm(text string, usual Lang) Lang {
	const enough, labelColumns, lastColumn = 3, 5, 72
	free, continued := 0, false
	for line := range telling(text) {
		code := strings.TrimLeft(line, " ")
		indent := len(line) - len(code)
		statement, _, _ := strings.Cut(line, "!")
		statement = strings.TrimRight(statement, " \t")
		switch {
		case !continued && isFixedComment(line):
			return FortranFixed
		case indent == 0 && hasSentinel(line) && len(line) > labelColumns && strings.IndexByte("+$*123456789", line[labelColumns]) >= 0:
			return FortranFixed
		case statement == "":
			continue
		case !continued && indent == labelColumns && strings.ContainsAny(code[:1], "&$+*.>123456789"):
			return FortranFixed
		case usual == FortranFixed && indent == 0 && code[0]|0x20 == 'c':
			continue
		}
		continued = strings.HasSuffix(statement, "&") && len(statement) != lastColumn+1 && !strings.ContainsAny(statement, `"'`)
		if continued || indent < labelColumns && startsStatement(code) && (indent > 0 || code[0]|0x20 != 'd') {
			free++
		}
		if continued = strings.HasSuffix(statement, "&"); free == enough {
			break
		}
	}
	if free > 0 {
		return FortranFree
	}
	return usual
}
