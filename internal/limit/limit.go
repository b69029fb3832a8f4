// Package limit states how much input ompfront takes before it refuses.
package limit

// Each limit is the greatest amount that is still read.
const (
	FileBytes       = 256 << 20
	DirectiveBytes  = 1 << 20
	Brackets        = 256       // nested, in one directive
	Statements      = 2000      // nested; an else-if chain is not nesting
	Includes        = 200       // nested
	ExpansionTokens = 1_000_000 // from one macro expansion
	Readings        = 64        // #if readings of one directive
	Contexts        = 1024      // of one directive, from #if readings and metadirectives around it
	Overloads       = 64        // with variants, for which one call gets an answer
	Copies          = 256       // of one statement, in lowering
)

// Code is the diagnostic code of every refusal; the message names the limit.
const Code = "limit-exceeded"
