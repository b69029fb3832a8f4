package fskim

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// reader joins lines into items.
type reader struct {
	*skimmer
	items   []*item
	memory  *arena.Arena // of the items
	slab    arena.Slab[item]
	passing arena.Slab[source.Token] // the tokens that last only as long as their items
	// code and directives are what further lines may continue. There are several where #if arms differ.
	code       []draft
	directives []draft
	scratch    []source.Token
	template   template
	// In a file that is read for its declarations, these say that the lines are in an executable part, and in how
	// many macro definitions of fypp.
	executing       bool
	inTemplateMacro int

	// The next line that is code or a directive, as last sought by continuesAfter.
	ahead scan.FortranLine
	// afterInclude says that an #include came last, which may hold the start of what the next line continues.
	afterInclude bool
	directiveEnd source.Pos // the start of the line after the last directive line
}

// draft is a statement, or one reading of a directive, whose last line may be still to come.
type draft struct {
	item  *item // nil for lines that are to be dropped
	first scan.FortranLine
	lines scan.Joiner
	cond  *host.Cond
	// endedIn is the condition of an #if arm that held a statement's last line, as another arm's line may too.
	endedIn   *host.Cond
	fromMacro bool // a macro made a sentinel
	// inMacro says that the first line is a macro that makes both the sentinel and some of the text.
	inMacro bool
	// unread says that it stands for all the readings that are over the limit, and takes the lines that only they have.
	unread bool
}

func (s *skimmer) read(memory *arena.Arena) []*item {
	r := &reader{skimmer: s, memory: memory}
	for line := range s.text.Lines() {
		if s.cancelled() {
			break
		}
		switch {
		case line.Kind == scan.FortranPreprocessor:
			r.preprocessorLine(&line)
		case line.Kind == scan.FortranBlank || s.pp.Dead():
		case line.Kind == scan.FortranTemplate:
			r.templateLine(&line)
		case s.declarationsOnly && r.passesOver(&line):
		case r.isCUDALine(&line):
			r.cudaLine(&line)
		case line.Kind == scan.FortranDirective:
			r.directiveLine(&line, draft{})
		case r.macroLine(&line), r.nearMiss(&line):
		case line.Kind == scan.FortranCode:
			r.codeLine(&line)
		}
	}
	r.finishAll()
	return r.items
}

func (r *reader) add(kind itemKind, span source.Span) *item {
	it := r.slab.New(r.memory)
	it.kind, it.span, it.cond, it.blind = kind, span, r.cond(), r.pp.Blind()
	r.items = append(r.items, it)
	return it
}

func (r *reader) preprocessorLine(line *scan.FortranLine) {
	// The line may change a macro, so what is complete must be expanded first.
	word := strings.TrimLeft(r.text.Text[line.First+1:line.Body.End], " \t")
	conditional := strings.HasPrefix(word, "if") || strings.HasPrefix(word, "e")
	if !conditional && !r.pp.Dead() && r.text.Fixed && !r.continuesAfter(line) {
		r.finishAll()
	}
	switch r.pp.Line(line.Body) {
	case pp.If:
		r.add(groupIf, line.Body)
	case pp.Elif, pp.Else:
		r.add(groupArm, line.Body)
	case pp.Endif:
		r.add(groupEnd, line.Body)
	case pp.Include:
		r.include(line)
	case pp.Pragma:
		r.pragmaLine(line)
	}
}

// continuesAfter reports whether the next line of code or of a directive is a continuation line.
func (r *reader) continuesAfter(line *scan.FortranLine) bool {
	if r.ahead.Next <= line.Next {
		r.ahead = *line
		for r.ahead.Kind != scan.FortranCode && r.ahead.Kind != scan.FortranDirective && int(r.ahead.Next) < len(r.text.Text) {
			r.ahead = r.text.Line(r.ahead.Next)
		}
	}
	return r.ahead.Continues
}

// include notes text that is not read: statements, or a part of the open statement or directive.
func (r *reader) include(line *scan.FortranLine) {
	r.afterInclude = true
	within := false
	for _, drafts := range [][]draft{r.code, r.directives} {
		for i := range drafts {
			d := &drafts[i]
			if d.item != nil && d.endedIn == nil && !excludes(d.cond, r.cond()) {
				within, d.item.partial = true, true
			}
		}
	}
	if !within && !r.executing && r.inTemplateMacro == 0 && !isRuntimeHeader(r.text.Text[line.First:line.Body.End]) {
		r.add(hidden, line.Body)
	}
}

func excludes(a, b *host.Cond) bool { return a != b && a != nil && b != nil && a.Excludes(b) }

func (r *reader) codeLine(line *scan.FortranLine) {
	cond := r.cond()
	r.directives = r.finishUnder(r.directives, cond)
	if !line.Continues && line.Conditional && r.isProse(line) {
		r.add(hidden, line.Body)
		return
	}
	taken := false
	r.code = r.keep(r.code, func(d *draft) bool {
		switch {
		case excludes(d.cond, cond):
			return true
		case d.endedIn != nil && (line.Continues || excludes(d.endedIn, cond)):
		case !d.lines.Takes(&r.text, line):
			return false
		}
		taken = true
		return r.addCode(d, line)
	})
	if !taken {
		r.checkLostSentinel(line)
		d := draft{item: r.add(statement, line.Body), cond: cond}
		d.item.partial = line.Continues
		if !line.Label.IsZero() {
			d.item.label = labelAt(r.text.Text, line.Label)
		}
		r.code = r.begin(r.code, d)
		if last := len(r.code) - 1; !r.addCode(&r.code[last], line) {
			r.finish(&r.code[last])
			r.code = r.code[:last]
		}
	}
	r.afterInclude = false
}

// addCode adds a line to a statement, which takes the lines of all #if arms, and reports whether more may come.
func (r *reader) addCode(d *draft, line *scan.FortranLine) bool {
	r.commentAfterCode(line, d.lines.Add(&r.text, line))
	cond := r.cond()
	narrower := cond != d.cond && !d.cond.Implies(cond)
	d.item.partial = d.item.partial || narrower
	if d.endedIn = nil; r.text.Fixed || !d.lines.Ampersand.IsZero() {
		return true
	}
	if narrower {
		d.endedIn = cond
	}
	return narrower
}

func labelAt(text string, field source.Span) source.Token {
	written := text[field.Start:field.End]
	field.End -= source.Pos(len(written) - len(strings.TrimRight(written, " ")))
	field.Start += source.Pos(len(written) - len(strings.TrimLeft(written, " ")))
	return source.Token{Text: strings.ReplaceAll(text[field.Start:field.End], " ", ""), Span: field, Kind: source.Number}
}

// begin adds a draft. A long chain of #elif lines would leave one open for each arm, so the oldest gives way.
func (r *reader) begin(drafts []draft, d draft) []draft {
	if len(drafts) >= 2*limit.Readings {
		r.finish(&drafts[0])
		drafts = slices.Delete(drafts, 0, 1)
	}
	return append(drafts, d)
}

// keep finishes the drafts for which open is false, and returns the others.
func (r *reader) keep(drafts []draft, open func(*draft) bool) []draft {
	kept := drafts[:0]
	for i := range drafts {
		if d := &drafts[i]; open(d) {
			kept = append(kept, *d)
		} else {
			r.finish(d)
		}
	}
	return kept
}

// finishUnder finishes the drafts that are compiled together with text under cond, and returns the others.
func (r *reader) finishUnder(drafts []draft, cond *host.Cond) []draft {
	return r.keep(drafts, func(d *draft) bool { return excludes(d.cond, cond) })
}

func (r *reader) finishAll() {
	r.code, r.directives = r.finishUnder(r.code, nil), r.finishUnder(r.directives, nil)
}

func (r *reader) finish(d *draft) {
	switch {
	case d.item == nil:
	case d.item.kind == directive:
		r.finishDirective(d)
	default:
		r.finishStatement(d)
	}
}

func (r *reader) finishStatement(d *draft) {
	r.scratch = d.lines.Tokens(r.scratch[:0], &r.text)
	tokens := r.scratch
	var readings []pp.Reading
	if r.text.Preprocessed {
		readings = r.pp.ExpandCode(tokens, d.cond, pp.ForStatement)
	}
	if len(readings) > 0 {
		chosen := max(slices.IndexFunc(readings, func(r pp.Reading) bool { return len(r.Tokens) > 0 }), 0)
		d.item.varies = len(readings) > 1
		tokens = slices.DeleteFunc(slices.Clone(readings[chosen].Tokens), isSentinel)
		if d.item.varies && !d.item.partial {
			markInvariant(tokens, readings)
		}
	}
	if r.text.Fixed {
		tokens = scan.Squeeze(r.text.Text, tokens)
	}
	if r.declarationsOnly { // the builder copies those of the few statements that it keeps
		d.item.tokens = r.passing.Clone(r.memory, tokens)
	} else {
		d.item.tokens = r.nodes.tokens.Clone(r.nodes.arena, tokens)
	}
}

// markInvariant flags the names that all the readings of a statement have.
func markInvariant(tokens []source.Token, readings []pp.Reading) {
	count := map[string]int{} // of the readings, from the first on, that have a name
	for i, r := range readings {
		for _, t := range r.Tokens {
			if t.Kind == source.Ident && count[t.Text] == i {
				count[t.Text]++
			}
		}
	}
	for i := range tokens {
		if count[tokens[i].Text] == len(readings) {
			tokens[i].Flags |= source.Invariant
		}
	}
}

func (r *reader) expand(tokens []source.Token, cond *host.Cond) []pp.Reading {
	if !r.text.Preprocessed {
		return nil
	}
	return r.pp.ExpandUnder(tokens, cond)
}
