package codes

// The codes that are given while Fortran lines are joined.
const (
	MissingContinuation = "missing-continuation"
	StrayContinuation   = "stray-continuation"
)

var fortran = []Code{
	{MissingContinuation, "a directive is not continued as its author meant",
		`In free form, the line after a directive's "&" must start with the sentinel too. Add !$omp to that line, or ` +
			`remove the "&". In fixed form "&" continues nothing: put a mark in column 6 of the next line. In C and ` +
			`C++, end each line but the last with a backslash.`},
	{StrayContinuation, "a continuation line has no directive to continue",
		`It may lack its own sentinel, or the line before it may lack its "&" or be commented out. Compilers reject "!$omp &" there, and ` +
			`may pass over "!$omp&" and fixed-form lines in silence, so those get a warning.`},
}
