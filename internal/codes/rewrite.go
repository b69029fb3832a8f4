package codes

// The codes of lowering.
const (
	CannotLower   = "cannot-lower"
	StillDeferred = "still-deferred"
)

var lowering = []Code{
	{CannotLower, "a metadirective cannot be written as plain OpenMP with the same meaning",
		"The metadirective is left as it is, and the message says what stands in the way. " +
			"Moving its statement into a function, or the metadirective outward, often helps."},
	{StillDeferred, "a metadirective stays, since its choice needs more than was given",
		"The message names the traits or macros that are missing. Give --target, --vendor or -D to settle them. " +
			"The variants that cannot win are removed."},
}
