package source

// Form is the way that a directive is spelled in its base language.
type Form uint8

// The spellings of a directive.
const (
	PragmaLine     Form = iota // #pragma omp ...
	PragmaOperator             // _Pragma("omp ...")
	PragmaKeyword              // __pragma(omp ...)
	Attribute                  // [[omp::directive(...)]], alone or in omp::sequence
	DeclAttribute              // [[omp::decl(...)]]
	Sentinel                   // !$omp ..., and in fixed form c$omp and *$omp
)

// Pragma is a directive as it stands in the text, in any [Form], before it is parsed.
type Pragma struct {
	// Span runs from the "#", "_Pragma", "[[" or sentinel to the end of the last token or closing bracket,
	// over any continuation lines. Where one pair of attribute brackets holds more than this directive, it
	// covers only "directive(...)". For a directive that a macro makes, it is the macro's use.
	Span Span
	Form Form
	// FromMacro says that a macro made the directive or its sentinel, so its text cannot be edited in place.
	FromMacro bool
	// Blind says that a macro may be out of sight here: the directive stands in a header, follows a
	// quoted include that was not found, or is under an #ifdef of one of its own words.
	Blind bool
	// Preprocessed says that the file goes through the preprocessor: C, C++, and Fortran such as .F90.
	Preprocessed bool
	// Written holds the tokens after "omp" as they are written.
	Written []Token
	// Tokens holds them after macro expansion, in one #if reading.
	Tokens []Token
	// Macros lists the outermost macros that were expanded, in order.
	Macros []MacroUse
}

// MacroUse is one expansion of a macro.
type MacroUse struct {
	Name string
	Span Span // the name and any arguments
	// File and Definition give the macro's name in its #define. File is nil for a macro given as an option.
	File       *File
	Definition Span
}

// Origin returns the note for a diagnostic about text that the macro made: where the macro is defined.
func (m MacroUse) Origin() Related {
	if m.File == nil {
		return Related{Span: m.Span, Message: "the macro `" + m.Name + "` is defined by an option"}
	}
	return Related{File: m.File, Span: m.Definition, Message: "the macro `" + m.Name + "` is defined here"}
}
