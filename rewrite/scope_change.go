package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/rewrite/internal/scope"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// This file turns the clauses that package scope has chosen into edits.

// gain is what one variant of one reading of a directive is to get.
type gain struct {
	region      *ast.Region
	variant     ast.Variant
	defaultNone bool
	entries     []scope.Entry
}

func targetDirective(lang source.Lang) *ast.Directive {
	return &ast.Directive{Name: directives.NameOf(lang, directives.Target), Lang: lang}
}

func (s *Scoper) wantsMaps(d *ast.Directive) bool {
	return s.opts.Maps && d.Name.Has(directives.Target)
}

func (s *Scoper) mayChange(v ast.Variant) bool {
	return v.Directive != nil && v.Live() && !v.Directive.Name.IsEnd() && (scope.LacksDefaultNone(v.Directive) || s.wantsMaps(v.Directive))
}

func (s *Scoper) change(readings []*ast.Region) ScopeChange {
	change := ScopeChange{Span: readings[0].Stmt.Span}
	var gains []gain
	for _, r := range readings {
		for _, v := range r.Variants {
			if s.mayChange(v) {
				gains = append(gains, gain{region: r, variant: v})
			}
		}
	}
	// The readings share their text, so a part is written for all of them or for none.
	addPart := func(name string, applies func(*ast.Directive) bool, choose func(*scope.Construct) ([]scope.Entry, error)) {
		next := slices.Clone(gains)
		for i, g := range next {
			if !applies(g.variant.Directive) {
				continue
			}
			entries, err := s.inEveryContext(g, choose)
			if hasWork := name == defaultNone || len(entries) > 0 || err != nil; hasWork && g.region.Stmt.Pragma.FromMacro {
				err = errMadeByMacro
			}
			next[i].entries, next[i].defaultNone = slices.Concat(g.entries, entries), g.defaultNone || name == defaultNone
			if err = cmp.Or(err, s.checkKeywords(next[i])); err != nil {
				change.Left = append(change.Left, "no "+name+": "+err.Error())
				return
			}
		}
		edits, err := s.write(readings, next)
		if err != nil {
			change.Left = append(change.Left, "no "+name+": "+s.reason(err))
			return
		}
		gains, change.Edits = next, edits
	}
	addPart(defaultNone, scope.LacksDefaultNone, (*scope.Construct).Lists)
	if s.opts.Maps {
		addPart("maps", s.wantsMaps, (*scope.Construct).Maps)
	}
	var texts []string
	for _, g := range gains {
		if text := g.text(); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	change.Clauses = strings.Join(texts, "; ")
	return change
}

const defaultNone = "default(none)"

func (g gain) text() string {
	if g.defaultNone {
		return strings.TrimSpace(defaultNone + " " + scope.Text(g.entries))
	}
	return scope.Text(g.entries)
}

// checkKeywords returns an error if some build's macro would replace a keyword that is to be written.
func (s *Scoper) checkKeywords(g gain) error {
	var openings string
	if g.defaultNone {
		openings = defaultNone
	}
	for _, e := range g.entries {
		openings += " " + e.Opening
	}
	if s.file.Source.Lang().IsFortran() { // the words take the directive's letter case
		openings += " " + strings.ToUpper(openings)
	}
	words := scan.Run(scan.Tokens(nil, openings, 0, source.C))
	for i, word := range words {
		replaces := func(definition string) bool { return !strings.HasPrefix(definition, "(") || words.Is(i+1, "(") }
		if slices.ContainsFunc(s.certainTree.Host.MacroDefinitions(word.Text), replaces) {
			return fmt.Errorf("the macro `%s` would replace a word of the new clauses", word.Text)
		}
	}
	return nil
}

// reason returns the text of an edit's error, less the directive's place.
func (s *Scoper) reason(err error) string {
	first, _, _ := strings.Cut(err.Error(), "\n")
	if rest, hasPlace := strings.CutPrefix(first, s.file.Source.Name()+":"); hasPlace {
		return strings.TrimLeft(rest, "0123456789: ")
	}
	return first
}

// inEveryContext returns the entries that suit a variant wherever #if lines and metadirectives may put it.
func (s *Scoper) inEveryContext(g gain, choose func(*scope.Construct) ([]scope.Entry, error)) (all []scope.Entry, err error) {
	for _, context := range g.variant.Contexts {
		context.Cond = g.region.Stmt.Cond // the clauses must serve the uses of every arm
		entries, err := choose(s.certain.Construct(g.region, g.variant.Directive, context))
		if err != nil {
			return nil, err
		}
		if all != nil && scope.Text(all) != scope.Text(entries) {
			return nil, errors.New("its attributes depend on which constructs an #if or a metadirective puts around it")
		}
		all = append([]scope.Entry{}, entries...)
	}
	return all, nil
}

// write returns the edits that give a directive its gains. If some entries belong to #if arms, it writes the
// directive once for each way in which their tests can come out.
func (s *Scoper) write(readings []*ast.Region, gains []gain) ([]source.Edit, error) {
	const mostTests = 3
	var tests []scope.Entry
	for _, g := range gains {
		for _, e := range g.entries {
			if e.Test != "" && !slices.ContainsFunc(tests, func(other scope.Entry) bool { return other.Test == e.Test }) {
				tests = append(tests, e)
			}
		}
	}
	if len(tests) == 0 {
		return s.edits(gains, nil)
	}
	at, text := readings[0].Stmt, textfile.New(s.certainTree, 0)
	end, endsLine := text.EndsLine(at.Span.End)
	hasOwnLines := text.StartsLine(at.Span.Start) && endsLine && len(text.HashLines(textfile.Span(at.Span.Start+1, end))) == 0
	if len(tests) > mostTests || len(readings) > 1 || !hasOwnLines {
		return nil, fmt.Errorf("`%s` belongs to some #if arms only, and the directive cannot be repeated for each", tests[0].Item)
	}
	lines := text.Lines(textfile.Span(at.Span.Start, end))
	var arms []string
	for outcome := 1<<len(tests) - 1; outcome >= 0; outcome-- {
		cond, holding := at.Cond, []string(nil)
		for i, t := range tests {
			if outcome&(1<<(len(tests)-1-i)) != 0 {
				cond, holding = cond.And(t.Cond), append(holding, t.Test)
			} else {
				cond = cond.And((*host.Cond).Not(t.Cond))
			}
		}
		if !cond.Possible() {
			continue
		}
		edits, err := s.edits(gains, holding)
		if err != nil {
			return nil, err
		}
		arms = append(arms, "#elif "+allOf(holding), text.Edited(lines, edits...))
	}
	if len(arms) <= 2 {
		return nil, fmt.Errorf("`%s` belongs to an #if arm that is never compiled", tests[0].Item)
	}
	// An outcome with more tests that hold comes first, so no arm needs to deny a test.
	arms[0], arms[len(arms)-2] = "#"+arms[0][len("#el"):], "#else"
	return []source.Edit{{Span: lines, Text: strings.Join(append(arms, "#endif"), text.Newline(at.Span.Start))}}, nil
}

func allOf(tests []string) string {
	tests = slices.Clone(tests)
	for i, test := range tests {
		if len(tests) > 1 && strings.Contains(test, "||") {
			tests[i] = "(" + test + ")"
		}
	}
	return strings.Join(tests, " && ")
}

// edits returns those for the gains, less the entries whose tests are not among some that hold.
func (s *Scoper) edits(gains []gain, holding []string) ([]source.Edit, error) {
	var edits []Edit
	for _, g := range gains {
		d := g.variant.Directive
		g.entries = slices.DeleteFunc(slices.Clone(g.entries), func(e scope.Entry) bool { return e.Test != "" && !slices.Contains(holding, e.Test) })
		if g.text() == "" {
			continue
		}
		clauses, err := ParseClauses(d, g.text())
		if err != nil {
			return nil, err
		}
		for i, old := range slices.Collect(d.ClausesOf(directives.ClauseDefault)) {
			switch {
			case !g.defaultNone:
			case i == 0:
				edits, clauses = append(edits, ReplaceClause(g.region, old, clauses[0])), clauses[1:]
			default:
				edits = append(edits, RemoveClause(g.region, old))
			}
		}
		if len(clauses) > 0 {
			edits = append(edits, AddVariantClauses(g.region, d, clauses...))
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	return TextEdits(s.certainTree, edits)
}
