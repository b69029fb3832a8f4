package source

import (
	"fmt"
	"path"
	"strings"
)

// Lang is a base language. The zero value asks for the language to be detected.
type Lang uint8

// The base languages. Fortran's two source forms are read differently, so each counts as one.
const (
	C Lang = iota + 1
	CPP
	FortranFree
	FortranFixed
)

// languages has each language's name, its other names and its extensions.
var languages = [...]struct{ name, aliases, extensions string }{
	C:            {"c", "", ".c .i"},
	CPP:          {"c++", "cpp cxx", ".cc .cpp .cxx .c++ .hpp .hh .hxx .txx .tpp .ipp .inl .cu .cuh .hip .ii"},
	FortranFree:  {"fortran", "fortran-free f90", ".f90 .f95 .f03 .f08 .f18 .fypp"},
	FortranFixed: {"fortran-fixed", "f77", ".f .for .ftn .f77 .fpp"},
}

// IsFortran reports whether l is Fortran in either source form.
func (l Lang) IsFortran() bool { return l == FortranFree || l == FortranFixed }

// String returns "c", "c++", "fortran" or "fortran-fixed", and "auto" for the zero value.
func (l Lang) String() string {
	if l == 0 || int(l) >= len(languages) {
		return "auto"
	}
	return languages[l].name
}

// MarshalText returns the language's name.
func (l Lang) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a name that [Lang.String] gives, or a usual other name such as "cpp".
func (l *Lang) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	for i, row := range languages {
		if name == Lang(i).String() || hasWord(row.aliases, name) {
			*l = Lang(i)
			return nil
		}
	}
	return fmt.Errorf("unknown language %q: want c, c++, fortran or fortran-fixed", text)
}

// LangOf returns the language that a file's extension stands for, in either letter case, and whether it is
// the extension of a source file at all. For .h and .inc the content decides, so the language is zero.
func LangOf(name string) (lang Lang, isSource bool) {
	ext := path.Ext(name)
	if ext == ".C" { // C++ to GCC and Clang
		return CPP, true
	}
	ext = strings.ToLower(ext)
	for i, row := range languages {
		if hasWord(row.extensions, ext) {
			return Lang(i), true
		}
	}
	return 0, ext == ".h" || ext == ".inc"
}

func hasWord(list, word string) bool {
	for w := range strings.FieldsSeq(list) {
		if w == word {
			return true
		}
	}
	return false
}
