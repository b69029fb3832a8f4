package source

import "strings"

// detectLang decides a file's language from its name and, where that leaves doubt, its text.
func detectLang(name, text string) Lang {
	if lang, _ := LangOf(name); lang != 0 {
		return lang
	}
	lower := strings.ToLower(text)
	switch {
	case strings.Contains(lower, "\nc$omp"), strings.Contains(lower, "\n*$omp"):
		return FortranFixed
	case strings.Contains(lower, "!$omp"):
		return FortranFree
	}
	return CPP
}
