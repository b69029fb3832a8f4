package pp

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/preprocessor/ifexpr"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Reading is what some tokens become under one choice among the definitions of their macros.
type Reading struct {
	Tokens []source.Token
	Cond   *host.Cond // the whole condition: State.Cond itself if the macros add nothing to it
	Macros []source.MacroUse
	// Refused says that a limit kept the macros in Tokens from being replaced.
	Refused bool
}

// Expand replaces the macros in tokens. It returns nil, without allocating, if there is none to replace. After
// a refusal, which it reports, it returns the tokens unchanged as the only reading.
//
// In Fortran a sentinel that a macro makes is one Punct token "!$omp" (or "!$"), in the source's letter case.
func (s *State) Expand(tokens []source.Token) []Reading { return s.ExpandUnder(tokens, s.Cond()) }

// ExpandUnder is like Expand for tokens whose condition is narrower than Cond, or no longer the current one.
func (s *State) ExpandUnder(tokens []source.Token, under *host.Cond) []Reading {
	readings, refused := s.readings(tokens, s.viewOf(tokens, under), inText)
	return s.deliver(tokens, under, readings, refused, ForDirective)
}

// Purpose says why macros are expanded, and so what a refusal is worth.
type Purpose uint8

// The purposes. Each has a budget of its own.
const (
	ForDirective Purpose = iota // input past a limit of size is an error, and a spent budget is a note
	ForStatement                // the shape of a statement depends on it; a refusal is a note
	ForDetail                   // the code is understood without it; a refusal is not reported
)

// ExpandCode is like ExpandUnder for host code. A macro with several definitions stays a name unless the choice
// changes a directive or the shape of a statement. In Fortran that holds only if there are too many readings.
func (s *State) ExpandCode(tokens []source.Token, under *host.Cond, purpose Purpose) []Reading {
	v, first := s.viewOf(tokens, under), inCode
	if s.dialect == dialectFortran {
		first = inText
	}
	readings, refused := s.readingsFor(purpose, tokens, v, first)
	if first == inText && refused != nil && refused.use.Name == "" {
		readings, refused = s.readingsFor(purpose, tokens, v, inCode)
	}
	for _, r := range readings {
		s.spent[purpose] += dearWork * max(len(r.Tokens)-reserve, 0)
	}
	return s.deliver(tokens, under, readings, refused, purpose)
}

// deliver gives readings their whole conditions, or reports the refusal.
func (s *State) deliver(tokens []source.Token, under *host.Cond, readings []Reading, refused *refusal, purpose Purpose) []Reading {
	if refused != nil {
		s.reportRefusal(refused, purpose)
		return []Reading{{Tokens: slices.Clone(tokens), Cond: under, Refused: true}}
	}
	isLarge := func(r Reading) bool { return cond.IsLarge((*cond.Expr)(r.Cond)) }
	if len(readings) < 2 || !slices.ContainsFunc(readings, isLarge) {
		for i := range readings {
			readings[i].Cond = under.And(readings[i].Cond)
		}
		return readings
	}
	// The solver may not see that these exclude each other, and they must never be taken to nest.
	tests := make([]*cond.Expr, len(readings))
	for i, r := range readings {
		tests[i] = (*cond.Expr)(r.Cond)
	}
	for i, arm := range cond.Alternatives((*cond.Expr)(under), tests) {
		readings[i].Cond = (*host.Cond)(arm)
	}
	return readings
}

func (s *State) reportRefusal(r *refusal, purpose Purpose) {
	switch {
	case purpose == ForDetail:
		return
	case purpose == ForStatement:
		s.report(r.use.Span, source.Note, limit.Code, "%s, so the statement that it makes is not checked", r.message)
	case r.severity == source.Note:
		s.report(r.use.Span, source.Note, limit.Code, "%s, so the OpenMP that it makes is not checked", r.message)
	default:
		s.report(r.use.Span, r.severity, limit.Code, "%s", r.message)
	}
	if r.use.File != nil {
		s.faults[len(s.faults)-1].Related = []source.Related{r.use.Origin()}
	}
}

// viewOf takes tokens with no place to stand at the end of the file.
func (s *State) viewOf(tokens []source.Token, under *host.Cond) view {
	if span := source.SpanOf(tokens); !span.IsZero() {
		return view{(*cond.Expr)(under), span.End - 1}
	}
	return view{(*cond.Expr)(under), source.Pos(len(s.file.Text()))}
}

// mode says what tokens are expanded for.
type mode uint8

const (
	inText      mode = iota // a macro is taken to have one of its visible definitions
	inCode                  // as inText, but only the definitions that change directives or statements are told apart
	inCondition             // it may also be undefined or unknown
)

// refusal says which limit an expansion is over.
type refusal struct {
	use      source.MacroUse // with no name if there are too many readings
	severity source.Severity
	message  string
}

// maxRuns bounds the choices that are tried, of which many may give the same tokens.
const maxRuns = 4 * limit.Readings

// readings expands the tokens once for each consistent choice of definitions. Each reading's condition is
// what it needs beyond the view.
func (s *State) readings(tokens []source.Token, v view, mode mode) ([]Reading, *refusal) {
	return s.readingsFor(ForDirective, tokens, v, mode)
}

func (s *State) readingsFor(purpose Purpose, tokens []source.Token, v view, mode mode) ([]Reading, *refusal) {
	return s.readingsUpTo(limit.Readings, purpose, tokens, v, mode)
}

// readingsUpTo refuses tokens that have more than some readings.
func (s *State) readingsUpTo(most int, purpose Purpose, tokens []source.Token, v view, mode mode) ([]Reading, *refusal) {
	if !s.hasMacro(tokens, mode) {
		return nil, nil
	}
	s.replayPending() // or it might happen in the middle of the expansion
	x := expander{State: s, mode: mode, purpose: purpose, fortran: mode != inCondition && s.dialect == dialectFortran}
	x.outlines = mode == inCode && s.outlined[tokens[0].Text]
	var found outcomes
	for runs, more := 1, true; more; runs++ {
		r := x.run(tokens, v)
		if x.outlines && x.refused == nil && len(x.picks) == 0 { // this use of the macro has one reading after all
			x.outlines, x.refused = false, startOver
		}
		switch {
		case x.refused == startOver:
			x.refused, x.picks, found = nil, nil, nil
		case x.refused != nil:
			return nil, x.refused
		default:
			more = x.advance()
			found = s.addOutcome(found, r, x.needs, mode == inCode && (more || runs > 1))
		}
		if len(found) > most || more && runs == maxRuns {
			message := fmt.Sprintf("this text has more than %d readings under #if (settle some macros with -D or -U)", most)
			return nil, &refusal{source.MacroUse{Span: source.SpanOf(tokens)}, source.Note, message}
		}
	}
	if len(found) == 1 && found[0].Macros == nil && !x.unsettled {
		return nil, nil
	}
	return found.readings(v, mode), nil
}

// outcome is the runs that gave the same text. Its condition holds if that of one of them does.
type outcome struct {
	Reading
	key    uint64       // see [codeKey]
	common []*cond.Expr // what all of them need
	merged bool
}

type outcomes []outcome

// addOutcome takes in one run. Runs are compared by their keys if asCode is set, and otherwise by their tokens.
func (s *State) addOutcome(all outcomes, r Reading, needs []*cond.Expr, asCode bool) outcomes {
	added := outcome{Reading: r, common: needs}
	if added.Cond = allOf(needs); asCode {
		added.key = codeKey(r.Tokens)
	}
	sameText := func(a, b source.Token) bool { return a.Text == b.Text }
	for i := range all {
		if o := &all[i]; o.key == added.key && (asCode || slices.EqualFunc(r.Tokens, o.Tokens, sameText)) {
			o.Cond, o.merged = o.Cond.Or(added.Cond), true
			o.common = slices.DeleteFunc(o.common, func(c *cond.Expr) bool {
				return !slices.ContainsFunc(needs, func(d *cond.Expr) bool { return cond.ID(c) == cond.ID(d) })
			})
			return all
		}
	}
	added.Tokens = s.made.Take(s.arena, len(r.Tokens))
	copy(added.Tokens, r.Tokens)
	return append(all, added)
}

// readings drops from each condition the choices that made no difference.
func (all outcomes) readings(v view, mode mode) []Reading {
	readings := make([]Reading, len(all))
	for i, o := range all {
		if o.merged && mode != inCondition {
			short := allOf(o.common)
			here := (*host.Cond)(v.cond).And(short)
			overlaps := func(other outcome) bool { return !here.Excludes(other.Cond) }
			if !slices.ContainsFunc(all[:i], overlaps) && !slices.ContainsFunc(all[i+1:], overlaps) {
				all[i].Cond = short
			}
		}
		readings[i] = all[i].Reading
	}
	return readings
}

func allOf(conds []*cond.Expr) (all *host.Cond) {
	for _, c := range conds {
		all = all.And((*host.Cond)(c))
	}
	return all
}

func (s *State) hasMacro(tokens []source.Token, mode mode) bool {
	for i := 0; i < len(tokens); i++ {
		if _, n := ifexpr.DefinedOperand(tokens[i:]); n > 0 && mode == inCondition {
			i += n - 1
		} else if tokens[i].Kind == source.Ident && s.lookup(tokens[i].Text) != nil {
			return true
		}
	}
	return false
}

// macros answers for a [host.File] once its walk is finished.
type macros struct {
	mu    sync.Mutex // a look-up may replay headers
	state *State
}

func (m *macros) Has(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.state.lookup(name)
	if e == nil {
		return false
	}
	for _, r := range slices.Backward(e.records) {
		if r.macro != nil {
			return true
		}
	}
	return false
}

func (m *macros) Definitions(name string) (texts []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.state.lookup(name); e != nil {
		for _, r := range e.records {
			if r.macro != nil && r.macro != predefined {
				texts = append(texts, scan.Unsplice(r.macro.text))
			}
		}
	}
	return texts
}

func (m *macros) Expand(tokens []source.Token, under *host.Cond) ([]source.Token, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.state
	readings, refused := s.readingsUpTo(1, ForDirective, paintExpanded(tokens), s.viewOf(tokens, under), inText)
	if len(readings) == 1 {
		return readings[0].Tokens, true
	}
	return tokens, readings == nil && refused == nil
}

func (m *macros) Expansions(tokens []source.Token, under *host.Cond) (all [][]source.Token) {
	m.mu.Lock()
	defer m.mu.Unlock()
	readings, _ := m.state.readings(paintExpanded(tokens), m.state.viewOf(tokens, under), inText)
	for _, r := range readings {
		all = append(all, r.Tokens)
	}
	return all
}

// paintExpanded keeps what macros have made from being expanded again.
func paintExpanded(tokens []source.Token) []source.Token {
	made := func(t source.Token) bool { return t.Flags&source.FromMacro != 0 }
	if slices.ContainsFunc(tokens, made) {
		tokens = slices.Clone(tokens)
		for i, t := range tokens {
			if made(t) {
				tokens[i].Flags |= painted
			}
		}
	}
	return tokens
}
