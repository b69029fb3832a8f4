package pp

import (
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file keeps a large macro with several definitions from being expanded whole for each of them. A library's loop
// macro may have one for every kind of parallelism, each of a thousand tokens. Its outline has the directives and the
// statements that they govern, and leaves the long macros within those as names.

const (
	outlineFrom = 512 // the work of one run from which a use with several readings is outlined
	longBody    = 12  // tokens
)

// AllowOutlines lets [State.ExpandCode] give outlines. A caller that needs every call in the code must not ask for that.
func (s *State) AllowOutlines() { s.outlined = map[string]bool{} }

// startOutline starts over with an outline, once that is worth it.
func (x *expander) startOutline() {
	if x.outlined != nil && x.mode == inCode && !x.outlines && len(x.picks) > 0 && x.work > outlineFrom && x.refused == nil {
		x.outlines, x.refused, x.outlined[x.uses[0].Name] = true, startOver, true
		x.cuts = append(x.cuts, host.Cut{Span: x.uses[0].Span, Routine: true, Reason: fmt.Sprintf(
			"`%s` has several readings under #if and costs more than %d tokens, so the variables and calls of the macros within it are not seen",
			x.uses[0].Name, outlineFrom)})
	}
}

// isDetail reports whether an outline does without the macro whose name was just read. before is what has been made.
func (x *expander) isDetail(name string, b *body, before []source.Token) bool {
	if !x.outlines || !x.inUse || slices.Contains(x.forced, name) {
		return false
	}
	shape, isLong := x.Shape(name), len(b.tokens) >= longBody
	isExpression := shape&(MakesStatement|MakesCode) == 0
	isStatement := shape&unbalanced == 0 && x.startsStatement(before) && (shape&closed != 0 || isLong && x.precedesSemicolon(b))
	return (isExpression && isLong || isStatement) && !x.bearsOnDirective(name)
}

// startsStatement reports whether what comes after some tokens is a new statement, which no directive governs.
func (x *expander) startsStatement(before []source.Token) bool {
	const farthest = 256
	last := len(before) - 1
	if last >= 0 && slices.Contains([]string{";", "{", "}", ":"}, before[last].Text) {
		return true
	}
	// The last statement may be a macro that was left, with its arguments.
	for depth := 0; last >= max(len(before)-farthest, 0); last-- {
		if depth += scan.BracketStep(before[last].Text); depth == 0 && before[last].Text != "(" {
			return x.unforked[before[last].Text] && x.Shape(before[last].Text)&closed != 0
		}
	}
	return false
}

// precedesSemicolon reports whether one follows the use of a macro.
func (x *expander) precedesSemicolon(b *body) bool {
	rest := x.stack[len(x.stack)-1].tokens
	if b.functionLike {
		rest = rest[scan.Closer(rest, 0)+1:]
	}
	return len(rest) > 0 && rest[0].Text == ";"
}
