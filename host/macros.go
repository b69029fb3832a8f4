package host

import (
	"iter"

	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// preprocessor answers for a file that it has walked.
type preprocessor interface {
	Has(name string) bool
	Undefines(name string) bool
	Definitions(name string) []string
	Expand(tokens []source.Token, under *Cond) (expanded []source.Token, ok bool)
	Expansions(tokens []source.Token, under *Cond) [][]source.Token
	Restate(c *Cond, at source.Pos, under *Cond) *Cond
	Assumed(tokens []source.Token, under *Cond) []Assumption
	AssumedTests() iter.Seq2[source.Span, Assumption]
	UnseenHeaderBefore(at source.Pos) bool
	Presumed(at source.Pos) (file string, line int, ok bool)
}

func (f *File) preprocessor() preprocessor { return side.In(&f.fileSlot).Preprocessor }

// Preprocessed reports whether the file goes through the preprocessor, as C, C++ and Fortran such as .F90 do.
func (f *File) Preprocessed() bool { return f.preprocessor() != nil }

// HasMacro reports whether name is a macro anywhere in the file, under any condition. Those of the parser's
// options and of the headers that were found count too.
func (f *File) HasMacro(name string) bool { return f.Preprocessed() && f.preprocessor().Has(name) }

// UndefinesMacro reports whether the file, a header or an option undefines a name, under any condition.
func (f *File) UndefinesMacro(name string) bool {
	return f.Preprocessed() && f.preprocessor().Undefines(name)
}

// MacroDefinitions returns the text after the name, with any parameters, in each definition that
// [File.HasMacro] counts.
func (f *File) MacroDefinitions(name string) []string {
	if !f.Preprocessed() {
		return nil
	}
	return f.preprocessor().Definitions(name)
}

// Expand returns tokens of the file with the macros replaced that are defined at their place, under a
// condition such as that of their statement. If the result depends on an open condition, ok is false and the
// tokens come back as they are.
func (f *File) Expand(tokens []source.Token, under *Cond) (expanded []source.Token, ok bool) {
	if !f.Preprocessed() {
		return tokens, true
	}
	return f.preprocessor().Expand(tokens, under)
}

// Expansions is like [File.Expand], but returns the result for each choice among the definitions of #if arms. It
// returns nothing if no macro is replaced, or if there are too many choices.
func (f *File) Expansions(tokens []source.Token, under *Cond) [][]source.Token {
	if !f.Preprocessed() {
		return nil
	}
	return f.preprocessor().Expansions(tokens, under)
}

// UnseenHeaderBefore reports whether an include before a place leads to a header that was not found or was only
// guessed. The headers of C, C++, POSIX and OpenMP do not count.
func (f *File) UnseenHeaderBefore(at source.Pos) bool {
	return f.Preprocessed() && f.preprocessor().UnseenHeaderBefore(at)
}

// Presumed returns the file name and line that a compiler would report for a place after a #line directive, or
// after a marker such as `# 12 "a.c"`. If none comes before the place, ok is false.
func (f *File) Presumed(at source.Pos) (file string, line int, ok bool) {
	if !f.Preprocessed() {
		return "", 0, false
	}
	return f.preprocessor().Presumed(at)
}
