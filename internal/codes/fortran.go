package codes

// The codes that are given while Fortran lines are joined.
const (
	MissingContinuation = "missing-continuation"
	StrayContinuation   = "stray-continuation"
)

var fortran = []Code{
	{MissingContinuation, `a Fortran directive has an "&" that no line continues`,
		`In free form, the line after a directive's "&" must start with the sentinel too. Add !$omp to that line, or ` +
			`remove the "&". In fixed form "&" continues nothing: put a mark in column 6 of the next line.`},
	{StrayContinuation, "a continuation line has no directive to continue",
		`The line before it may lack its "&", or may have been commented out. Compilers reject "!$omp &" there, and ` +
			`may pass over "!$omp&" and fixed-form lines in silence, so those get a warning.`},
}
