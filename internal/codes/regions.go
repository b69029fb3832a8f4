package codes

// The codes for a directive that does not fit the statements around it.
const (
	MissingStatement = "missing-statement"
	MissingLoop      = "missing-loop"
	HiddenLoop       = "hidden-loop"
	ShallowNest      = "shallow-nest"
	MissingEnd       = "missing-end"
	UnmatchedEnd     = "unmatched-end"
)

var regions = []Code{
	{MissingStatement, "a construct has no statement",
		"A construct applies to the statement after it. The end of a block is no statement, nor in C is a declaration."},
	{MissingLoop, "a loop directive is not followed by a counted loop",
		"Put the directive directly before a `for` loop, or a `do` loop with a counter. " +
			"Each variant of a metadirective that can still be chosen needs its own kind of statement."},
	{HiddenLoop, "the loop of a loop directive may come from a macro that is not seen",
		"The loop is not checked. To have it checked, give the macro's header with `-I` or its definition with `-D`."},
	{ShallowNest, "a loop nest is shallower than its directive asks",
		"`collapse`, `ordered`, `sizes` and `permutation` each ask for a number of loops, every one of which " +
			"must be the only loop in the one before."},
	{MissingEnd, "a directive lacks its end directive",
		"The end directive must stand in the same block as the directive that it ends."},
	{UnmatchedEnd, "an end directive ends nothing",
		"Its name must be that of the innermost open directive, with all of its words. " +
			"That of a loop directive must directly follow the loop."},
}
