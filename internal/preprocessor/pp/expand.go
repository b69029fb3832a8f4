package pp

import (
	"fmt"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// painted marks a macro's name that was met within its own expansion, and so is never replaced (C23 6.10.5.4).
const painted source.TokenFlags = 1 << 7

// Work is counted in tokens handled, since a macro can take for ever and yet make nothing. The file has a store
// of it for each [Purpose], so that many large expansions are refused as soon as one huge one.
const (
	maxWork     = 4 * limit.ExpansionTokens // for one use
	maxCodeWork = 250_000                   // for one use that makes no directive
	reserve     = 4096                      // for each use once the store is empty
	// dearWork is taken from the store for what costs far more than handling a token: each token of a large
	// expansion in code, which becomes part of a node, and each macro at the end of a very long chain.
	dearWork = 16
)

// mostWork returns what one use may take.
func (p Purpose) mostWork() int {
	if p == ForDirective {
		return maxWork
	}
	return maxCodeWork
}

// budget returns what all the uses in a file may take.
func (p Purpose) budget(file *source.File) int { return 2*p.mostWork() + 4*len(file.Text()) }

// expander replaces macros, under one choice of definitions in each run.
type expander struct {
	*State
	chooser
	mode    mode
	purpose Purpose
	fortran bool
	view    view

	stack     []layer
	calls     []*call          // one for each depth
	popped    [][]source.Token // buffers of layers that are gone, to which arguments may still refer
	depth     int              // of arguments being expanded
	uses      []source.MacroUse
	inUse     bool // the last of uses is still being expanded
	work      int
	refused   *refusal
	outlines  bool // see outline.go
	unsettled bool // some token has got the flag [source.Unsettled]
}

// layer is tokens that are still to be read.
type layer struct {
	tokens []source.Token
	entry  *entry         // of the macro that made them
	buffer []source.Token // from [State.buffer], if the tokens lie in one
	first  bool           // the next token takes the spacing of the macro's name
	spaced source.TokenFlags
}

// run expands the tokens once. The reading has no condition yet: x.needs holds its parts. Its tokens last only until
// the next expansion, since most runs give what an earlier one did.
func (x *expander) run(tokens []source.Token, v view) Reading {
	x.view, x.uses, x.inUse, x.work = v, nil, false, 0
	x.picked, x.needs, x.presumed = 0, nil, x.presumed[:0]
	out := x.expand(x.buffer(), tokens)
	x.spare = append(x.spare, out)
	for i := range out {
		if out[i].Flags &^= painted; x.unforked != nil && i >= 2 && isPragmaOperator(out[i-2]) {
			x.needValue(out[i])
		}
	}
	return Reading{Tokens: out, Macros: x.uses}
}

// expand appends the tokens to out with their macros replaced.
func (x *expander) expand(out, tokens []source.Token) []source.Token {
	base, start, popped := len(x.stack), len(out), len(x.popped)
	x.stack = append(x.stack, layer{tokens: tokens})
	for x.refused == nil {
		more := x.peek(base) != nil
		if len(x.popped) > popped {
			x.spare, x.popped = append(x.spare, x.popped[popped:]...), x.popped[:popped]
		}
		if len(x.stack) == 1 {
			x.endUse(out[start:])
			start = len(out)
		}
		if !more {
			break
		}
		if out = x.step(out, base); len(out)-start > limit.ExpansionTokens && x.inUse {
			x.refuse(source.Error, "expands to more than %d tokens", limit.ExpansionTokens)
		}
	}
	x.popTo(base)
	return out
}

func (x *expander) popTo(size int) {
	for _, l := range x.stack[size:] {
		if l.entry != nil {
			l.entry.active = false
		}
		if l.buffer != nil {
			x.popped = append(x.popped, l.buffer)
		}
	}
	x.stack = x.stack[:size]
}

// buffer returns an empty list of tokens. Nested macros need one at every level, so those that are done with are used
// again.
func (s *State) buffer() []source.Token {
	last := len(s.spare) - 1
	if last < 0 {
		return make([]source.Token, 0, 16)
	}
	buffer := s.spare[last]
	s.spare = s.spare[:last]
	return buffer[:0]
}

// peek returns the next token at or above the layer base, or nil.
func (x *expander) peek(base int) *source.Token {
	for {
		top := len(x.stack) - 1
		if tokens := x.stack[top].tokens; len(tokens) > 0 {
			return &tokens[0]
		}
		if top == base {
			return nil
		}
		x.popTo(top)
	}
}

// take consumes the token that peek returned. If that names a macro that may be replaced, it returns its entry.
func (x *expander) take() (source.Token, *entry) {
	top := &x.stack[len(x.stack)-1]
	t := top.tokens[0]
	if top.tokens = top.tokens[1:]; top.first {
		t.Flags, top.first = t.Flags&^source.Spaced|top.spaced, false
	}
	if x.inUse {
		if x.charge(1); len(x.stack) == 1 {
			use := &x.uses[len(x.uses)-1]
			use.Span = use.Span.Union(t.Span)
		}
	}
	if t.Kind != source.Ident || t.Flags&painted != 0 {
		return t, nil
	}
	e := x.lookup(t.Text)
	if e != nil && e.active {
		t.Flags, e = t.Flags|painted, nil
	}
	return t, e
}

// step reads one token, and either appends it or pushes what it stands for.
func (x *expander) step(out []source.Token, base int) []source.Token {
	t, e := x.take()
	if x.mode == inCondition && t.Text == "defined" {
		return x.keepOperand(append(out, t), base)
	}
	if e == nil {
		return append(out, t)
	}
	c := x.choose(t.Text, e)
	if c.macro == nil && !c.open && x.mode == inCondition {
		x.beginUse(t, predefined)
		return append(out, source.Token{Text: "0", Kind: source.Number})
	}
	if c.unsettled {
		t.Flags, x.unsettled = t.Flags|source.Unsettled, true
	}
	if c.macro == nil || c.macro == predefined {
		return append(out, t)
	}
	b := c.macro.body(x.fortran)
	if b.functionLike {
		if next := x.peek(base); next == nil || next.Text != "(" {
			return append(out, t)
		}
	}
	if x.startOutline(); x.isDetail(t.Text, b, out) {
		x.leave(t.Text)
		return append(out, t)
	}
	began := x.beginUse(t, c.macro)
	made := layer{tokens: b.tokens, entry: e, first: true, spaced: t.Flags & source.Spaced}
	if b.functionLike || b.pastes {
		call, written := x.arguments(b, base)
		if call == nil {
			if began {
				x.uses, x.inUse = x.uses[:len(x.uses)-1], false
			}
			return append(append(out, t), written...)
		}
		made.buffer = call.replacement()
		made.tokens = made.buffer
	}
	if e.active = true; len(x.stack) > limit.Statements {
		x.spend(dearWork)
	}
	x.stack = append(x.stack, made)
	return out
}

// keepOperand appends the operand of "defined" as it is.
func (x *expander) keepOperand(out []source.Token, base int) []source.Token {
	for x.peek(base) != nil {
		t, _ := x.take()
		t.Flags |= painted
		if out = append(out, t); t.Text != "(" {
			break
		}
	}
	return out
}

// beginUse notes an outermost macro, and reports whether this is one.
func (x *expander) beginUse(name source.Token, m *macro) bool {
	if x.inUse {
		return false
	}
	x.uses = append(x.uses, source.MacroUse{Name: name.Text, Span: name.Span, File: m.file, Definition: m.span})
	x.inUse, x.work = true, 0
	return true
}

// endUse gives the tokens that an outermost macro has made the place of its use.
func (x *expander) endUse(made []source.Token) {
	if !x.inUse {
		return
	}
	x.inUse = false
	for i := range made {
		made[i].Span = x.uses[len(x.uses)-1].Span
		made[i].Flags |= source.FromMacro
	}
}

func (x *expander) spend(work int) { x.spent[x.purpose] += work }

func (x *expander) charge(work int) {
	x.work += work
	x.spend(work)
	switch {
	case x.work <= reserve:
	case x.work > x.purpose.mostWork():
		x.refuse(source.Error, "takes more than %d tokens to expand", x.purpose.mostWork())
	case x.spent[x.purpose] > x.purpose.budget(x.file):
		x.refuse(source.Note, "brings the file's macros to more than %d tokens", x.purpose.budget(x.file))
	}
}

func (x *expander) refuse(severity source.Severity, why string, most int) {
	if x.refused == nil {
		use := x.uses[len(x.uses)-1]
		x.refused = &refusal{use, severity, "the macro " + use.Name + " " + fmt.Sprintf(why, most)}
	}
}
