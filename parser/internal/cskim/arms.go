package cskim

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// Arms are read one after the other, as if their "#" lines were not there, for as long as each holds whole
// statements. An arm that leaves brackets unbalanced, or a statement open, shapes the code after it: it is
// chosen. An arm that cannot hold together with the chosen ones is read aside, as a fragment that opens and
// closes nothing beyond its own end.

// conditionals is the parser's place among #if arms.
type conditionals struct {
	cond    *host.Cond
	arms    []arm
	serial  int      // counts the conditionals so far
	depth   int      // of brackets
	low     heights  // the least since the innermost arm began
	rivalry bool     // the next token opens a rival
	choices []choice // the arms that shaped the brackets here

	fence     int  // if not 0, the arm at this height in arms is read aside
	inVariant bool // the code of a "begin declare variant" is being read
	held      code // what a cEnd stands in place of
}

type heights struct{ depth, frames int }

// arm is the current arm of an open conditional.
type arm struct {
	outer      *host.Cond
	outerLow   heights
	depth      int // of brackets at its start
	serial     int
	within     *host.Stmt // the statement in whose head the conditional began, if any
	taken      bool       // this arm or an earlier one is chosen
	unbalanced bool       // for its brackets
	// rival says that the conditional directly follows an unbalanced one with no #else. Rows, as of "#ifdef CUDA" and
	// "#ifdef HIP", are often meant as alternatives, and to take them so is consistent if they are not.
	rival    bool
	aside    bool
	complete bool // it is an #else
}

type choice struct {
	cond  *host.Cond // this choice and all before it
	depth int        // it matters no more once brackets close below this depth
}

// maxChoices bounds the cost of asking about the choices. Beyond it they are forgotten.
const maxChoices = 12

func (p *parser) atFence() bool {
	switch p.tok.code {
	case cElif, cElse, cEndif:
		return len(p.arms) == p.fence
	case cDirective:
		return p.inVariant && isVariantBorder(p.note.directive, "end")
	}
	return false
}

// border passes the border of an arm, which is the next token. within is the statement whose head it cuts.
func (p *parser) border(within *host.Stmt) {
	if p.tok.code == cIf {
		p.serial++
		p.arms = append(p.arms, arm{outer: p.cond, outerLow: p.low, serial: p.serial, within: within, rival: p.rivalry})
	} else {
		p.leaveArm(within)
	}
	a := &p.arms[len(p.arms)-1]
	if p.tok.code == cEndif {
		p.cond, p.low = a.outer, a.outerLow
		rivalry := (a.unbalanced || a.rival) && !a.complete
		p.arms = p.arms[:len(p.arms)-1]
		p.advance()
		p.rivalry = rivalry && p.tok.code == cIf
		return
	}
	p.rivalry = false
	p.cond, p.low = p.note.cond, heights{p.depth, len(p.frames)}
	a.depth, a.complete = p.depth, p.tok.code == cElse
	if a.aside = p.nesting < limit.Statements && p.standsAside(a); a.aside {
		p.readAside(*a)
	} else {
		p.advance()
	}
}

func (p *parser) leaveArm(within *host.Stmt) {
	a := &p.arms[len(p.arms)-1]
	if a.aside {
		return
	}
	for i := len(p.frames) - 1; i >= p.low.frames; i-- {
		p.frames[i].stmt.Partial, a.taken = true, true
	}
	if p.depth != a.depth || p.low.depth < a.depth {
		p.choose(p.cond, p.low.depth)
		a.taken, a.unbalanced = true, true
	}
	a.taken = a.taken || a.within != nil && a.within != within
	a.outerLow = heights{min(a.outerLow.depth, p.low.depth), min(a.outerLow.frames, p.low.frames)}
}

// standsAside reports whether the arm that begins is to be read aside.
func (p *parser) standsAside(a *arm) bool {
	if a.taken {
		return true
	}
	chosen := p.chosen()
	if chosen != nil && chosen.Excludes(p.cond) {
		return true
	}
	// A directive of another arm waits for its statement, which a head in this arm must not swallow.
	last := p.lastItem()
	waits := last != nil && last.Kind == host.Directive && last.Cond != nil && last.Cond.Excludes(p.cond)
	return (waits || a.rival && !a.complete) && (chosen == nil || !chosen.Implies(p.cond))
}

func (p *parser) chosen() *host.Cond {
	if len(p.choices) == 0 {
		return nil
	}
	return p.choices[len(p.choices)-1].cond
}

func (p *parser) choose(cond *host.Cond, depth int) {
	chosen := p.chosen()
	switch {
	case chosen != nil && chosen.Implies(cond):
	case len(p.choices) == maxChoices:
		p.choices = append(p.choices[:0], choice{cond, depth})
	default:
		p.choices = append(p.choices, choice{chosen.And(cond), depth})
	}
}

// forgetChoices drops the choices that were made inside brackets that have closed.
func (p *parser) forgetChoices() {
	for n := len(p.choices); n > 0 && p.choices[n-1].depth > p.depth; n-- {
		p.choices = p.choices[:n-1]
	}
}

// readAside reads the arm that begins as a fragment, up to its closing border.
func (p *parser) readAside(a arm) {
	fence, inVariant, depth, last, first := p.fence, p.inVariant, p.depth, p.last, len(p.items)
	// The arms within it need choices of their own.
	choices, cond := p.choices, p.cond
	p.fence, p.inVariant, p.choices = len(p.arms), false, nil
	p.nesting++
	p.advance()
	p.fragment()
	p.nesting--
	if a.within != nil {
		p.wrap(first)
	}
	p.choices = choices
	if (p.depth != depth || p.low.depth < depth) && !p.chosen().Excludes(cond) {
		p.choose(cond.Not(), min(depth, p.low.depth))
	}
	p.fence, p.inVariant, p.depth, p.last = fence, inVariant, depth, last
	p.tok.code = p.held
	if a.taken || a.rival {
		p.shareTail(p.items[first:])
	}
}

// shareTail notes the last statement of an arm that was read aside, if the arm's end cut it. It ends where the
// chosen arm's statement does.
func (p *parser) shareTail(aside []*host.Stmt) {
	if len(p.frames) == 0 || !p.frames[len(p.frames)-1].stmt.Partial {
		return
	}
	for _, s := range slices.Backward(aside) {
		if s.Kind != host.Directive {
			if s == p.lastCut && s.Kind != host.Opaque {
				top := &p.frames[len(p.frames)-1]
				top.sharers = append(top.sharers, s)
			}
			return
		}
	}
}

// closeSharer takes the stray brace that is next for the end of a statement that an earlier arm left open.
func (p *parser) closeSharer() {
	if len(p.frames) == 0 {
		return
	}
	top := &p.frames[len(p.frames)-1]
	if n := len(top.sharers); n > 0 && p.cond.Implies(top.sharers[n-1].Cond) {
		stretch(top.sharers[n-1], p.tok.span.End)
		top.sharers = top.sharers[:n-1]
	}
}

// fragment reads statements up to a cEnd. What stands before a brace that closes nothing has no known place.
func (p *parser) fragment() {
	for first := len(p.items); ; first = len(p.items) {
		if p.list(); p.tok.code == cEnd {
			p.ended = false
			return
		}
		if p.fence == 0 {
			first = len(p.items)
		}
		p.closeSharer()
		p.add(host.Opaque, p.tok.span).Partial = true
		p.wrap(first)
		p.advance()
	}
}

// wrap puts the items from first on into a statement of unknown shape.
func (p *parser) wrap(first int) {
	if first == len(p.items) || first == len(p.items)-1 && p.items[first].Kind == host.Opaque {
		return
	}
	s := p.stmts.New(p.arena)
	s.Partial, s.Cond, s.Scope = true, p.cond, p.scope
	s.Body = p.takeItems(first, s)
	for _, inner := range s.Body {
		s.Span = s.Span.Union(inner.Span)
	}
	s.Head = source.Span{Start: s.Span.Start, End: s.Span.Start}
	p.items = append(p.items, s)
}
