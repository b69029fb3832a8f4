package codes

// The codes of the directive parser.
const (
	Syntax           = "syntax-error"
	UnknownDirective = "unknown-directive"
	UnknownClause    = "unknown-clause"
	UnknownModifier  = "unknown-modifier"
	UnknownKeyword   = "unknown-keyword"
	UnknownTrait     = "unknown-trait"
	WrongLanguage    = "wrong-language"
	ClauseNotAllowed = "clause-not-allowed"
	DuplicateClause  = "duplicate-clause"
	MissingClause    = "missing-clause"
	ExclusiveClauses = "exclusive-clauses"
	InvalidModifier  = "invalid-modifier"
	InvalidSelector  = "invalid-selector"
	InvalidVariant   = "invalid-variant"
	NewerSyntax      = "newer-syntax"
	RemovedSyntax    = "removed-syntax"
	DeprecatedSyntax = "deprecated-syntax"
)

var syntax = []Code{
	{Syntax, "a directive's text does not fit OpenMP's grammar",
		"The message says what was wanted and what was found. Expressions are checked for form only, not for their types or names."},
	{UnknownDirective, "no directive has this name",
		"Some compilers skip such a line in silence. If the word is a macro, give its definition with -D or its header's folder with -I."},
	{UnknownClause, "no clause has this name",
		"If the word is a macro, give its definition with -D or its header's folder with -I. A vendor's clause must start with ompx_."},
	{UnknownModifier, "the clause has no such modifier",
		"The message lists the modifiers that the clause takes, or the one that is near in spelling."},
	{UnknownKeyword, "the clause does not take this keyword or operator",
		"The message lists the words that can stand there, or the one that is near in spelling."},
	{UnknownTrait, "a context selector names a trait that the specification does not define in that set",
		"A compiler may define traits of its own, so this is a warning. GCC never matches such a selector, and Clang drops the trait."},
	{WrongLanguage, "the syntax belongs to another base language",
		"Some directives, clauses and keywords are only for Fortran or only for C and C++. The worksharing loop is do in one and for in the other."},
	{ClauseNotAllowed, "the directive does not take this clause",
		"On a compound directive, one of its leaves must take the clause. `ompfront explain` lists the clauses of a directive."},
	{DuplicateClause, "a clause that may appear once appears twice",
		"Remove one. On a compound directive, `if` may appear once for each leaf if each names its leaf."},
	{MissingClause, "the directive lacks a clause that it needs",
		"The message lists the clauses of which one is needed."},
	{ExclusiveClauses, "two clauses cannot be used together",
		"The specification lets only one of them stand on the directive. Remove the other."},
	{InvalidModifier, "a modifier is missing, repeated or out of place",
		"Most modifiers may appear once, some must be there, and a reduction's operator comes last."},
	{InvalidSelector, "a context selector breaks a rule of its form",
		"A set, a trait and a property may each appear once. Only the implementation and user sets take scores, " +
			"and each trait takes its own kind of property."},
	{InvalidVariant, "this directive cannot be a variant of the metadirective",
		"A variant cannot be a metadirective, an end directive or `begin declare variant`. " +
			"A variant of `begin metadirective` must have an end directive, and `otherwise` comes last."},
	{NewerSyntax, "the syntax is newer than the version given with --std",
		"Raise --std, or use what that version has. `ompfront check --min-version` shows what the code needs."},
	{RemovedSyntax, "the version given with --std no longer has this syntax",
		"OpenMP 6.0 removed what 5.0, 5.1 and 5.2 deprecated. --fix writes the newer form where that keeps the meaning."},
	{DeprecatedSyntax, "the version given with --std deprecates this syntax",
		"A later version may remove it. --fix writes the newer form where that keeps the meaning."},
}
