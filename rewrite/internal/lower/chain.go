package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/rewrite/internal/editor"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// maxShift bounds the indentation that chains add, so that Fortran's lines keep room for their text.
const maxShift = 32

// chain writes what one metadirective becomes.
type chain struct {
	*lowerer
	*editor.Layout
	region       *ast.Region
	in           instance
	indent, step string // of the code where it stands
	margin       bool   // directives stand in the first column
}

// write returns the edits that put the arms in a metadirective's place, and how far they reach.
func (w *lowerer) write(r *ast.Region, arms []arm, in instance) ([]source.Edit, source.Pos, error) {
	c, err := w.newChain(r, in)
	if err != nil {
		return nil, 0, err
	}
	defer delete(w.chosen, r.Stmt.Span.Start)
	copies := 0
	for _, a := range arms {
		copies += max(1, len(a.branches)*textfile.OneIf(a.governs()))
	}
	if copies == len(arms) {
		edits, err := c.inPlace(arms)
		return edits, r.Span().End, err
	}
	if c.in.copies *= copies; c.in.copies > limit.Copies {
		return nil, 0, &refusal{code: limit.Code, why: fmt.Sprintf("its statement would be copied %d times, and the limit is %d", c.in.copies, limit.Copies)}
	}
	b, err := w.bodyOf(r, c.in.copies)
	switch {
	case err != nil:
		return nil, 0, err
	case !b.apart:
		return c.withCopies(arms, b)
	case len(arms) > 1:
		return nil, 0, refuse(b.span, "it needs a copy of its statement for each target or #if condition, and #if lines part it from that")
	}
	edits, err := c.aroundBody(arms[0], b)
	return edits, r.Span().End, err
}

func (w *lowerer) newChain(r *ast.Region, in instance) (*chain, error) {
	l, err := w.Layout(r)
	if err != nil {
		return nil, err
	}
	if len(l.Foreign) > 0 {
		return nil, refuse(l.Foreign[0], "a preprocessor line runs through it")
	}
	for _, end := range r.Ends {
		if _, err := w.Layout(end); err != nil {
			return nil, err
		}
		if !end.Stmt.Cond.Implies(r.Stmt.Cond) {
			return nil, refuse(end.Stmt.Span, "its end directive also closes the directive of another #if arm")
		}
	}
	list, i := w.Siblings(r.Stmt)
	at := cmp.Or(r.Body.First(), w.NextStatement(r.Stmt), list[max(i-1, 0):i].First(), r.Stmt)
	own := w.Indent(l.Span.Start)
	if (len(r.Ends) > 0 || len(r.Body) == 0) && own != "" && !w.Fixed() {
		at = r.Stmt
	}
	c := &chain{lowerer: w, Layout: l, region: r, in: in, indent: w.Indent(at.Span.Start), step: w.stepAt(at)}
	if w.Fortran != nil && len(c.indent)+in.shift > len(textfile.FixedMargin)+maxShift {
		c.indent, c.step = c.indent[:min(len(c.indent), len(textfile.FixedMargin)+maxShift)], ""
	}
	c.margin = w.Fixed() || own == "" && c.indent != ""
	return c, nil
}

func (a arm) governs() bool {
	return slices.ContainsFunc(a.branches, func(b branch) bool { return editor.Governs(b.variant.Directive) })
}

// directiveLines returns the lines of some directives for code of the given indentation.
func (c *chain) directiveLines(indent string, all ...editor.Spelled) []string {
	if c.margin {
		indent = ""
	}
	var lines []string
	for _, d := range all {
		if d.Directive == nil {
			continue
		}
		line := d.Line(c.narrowed(c.StyleOf(c.Layout, indent)), indent)
		if c.Form == source.Attribute && !editor.Governs(d.Directive) {
			line += ";"
		}
		lines = append(lines, line)
	}
	return lines
}

// narrowed leaves room for the indentation that chains around this one add.
func (c *chain) narrowed(s editor.Style) editor.Style {
	if !c.Fixed() || s.Open == "" {
		s.Width -= c.in.shift
	}
	return s
}

// ends returns the end directive that a variant needs, if any.
func (c *chain) ends(variant editor.Spelled, old *ast.Region) []editor.Spelled {
	if variant.Directive == nil {
		return nil
	}
	if old == nil {
		return c.EndsFor(c.Layout, []editor.Spelled{variant}, nil)
	}
	return c.EndsFor(c.Layouts[old], []editor.Spelled{variant}, old.Directive)
}

func (c *chain) firstEnd() *ast.Region {
	if len(c.region.Ends) == 0 {
		return nil
	}
	return c.region.Ends[0]
}

// opening returns the text that opens a branch.
func (c *chain) opening(index int, b branch) string {
	before, after := "if", " {"
	switch {
	case b.needsOpenMP:
		return strings.Join(c.openingWithOpenMP(index, b), c.Newline(c.Span.Start))
	case b.guard == "" && c.Fortran == nil:
		return c.indent + "} else {"
	case b.guard == "":
		return c.indent + editor.InCase("else", c.Upper)
	case c.Fortran != nil:
		before, after = editor.InCase(strings.Repeat("else ", min(index, 1))+before, c.Upper), editor.InCase(" then", c.Upper)
	case index > 0:
		before = "} else if"
	}
	if b.constant {
		before += " constexpr"
	}
	text := before + " (" + b.guard + ")" + after
	if c.Fortran == nil {
		return c.indent + text
	}
	words := editor.WordsOf(text, c.Lang)
	for i, w := range words {
		if w.Text[0] == '.' && w.Text[len(w.Text)-1] == '.' {
			words[i].Text = editor.InCase(w.Text, c.Upper)
		}
	}
	return c.indent + c.narrowed(c.FortranStyle("", c.indent, c.Span.Start)).Spell(len(c.indent), words, false)
}

func (c *chain) closing() string {
	if c.Fortran == nil {
		return c.indent + "}"
	}
	return c.indent + editor.InCase("end if", c.Upper)
}

// comments returns the comments inside the metadirective and after it as lines, and the span of both.
func (c *chain) comments() (lines []string, all source.Span) {
	all, indent := c.Span, c.DirectiveIndent(c.indent)
	lines = c.CommentLines(c.Layout, all, indent)
	if end, ok := c.EndsLine(all.End); ok {
		if rest := strings.TrimSpace(c.Slice(all.End, end)); rest != "" && (!c.Fixed() || rest[0] == '!') {
			lines = append(lines, indent+textfile.EscapeSentinel(rest)+rest)
		}
		all.End = end
	}
	return lines, all
}

// inPlace writes arms that need no copy of the statement: single directives, and chains of standalone ones.
func (c *chain) inPlace(arms []arm) ([]source.Edit, error) {
	r := c.region
	var gone, standalone, several bool
	for _, a := range arms {
		d := a.branches[0].variant.Directive
		gone = gone || len(a.branches) == 1 && d == nil
		standalone = standalone || len(a.branches) == 1 && d != nil && d.Category() == directives.Standalone
		several = several || len(a.branches) > 1
	}
	edits, err := c.head(arms)
	if err != nil {
		return nil, err
	}
	var pair *editor.Braces
	if standalone || several {
		if pair, err = c.BracesFor(r.Stmt); err != nil {
			return nil, err
		}
	}
	tail, err := c.tail(arms)
	if err != nil {
		return nil, err
	}
	c.chosen[r.Stmt.Span.Start] = arms
	edits = slices.Concat(c.EmptyStatements(r, gone, standalone), edits, c.editsIn(textfile.Span(c.Span.End, r.Span().End), c.in), tail)
	if pair != nil {
		edits = slices.Concat([]source.Edit{pair.Open}, edits, []source.Edit{c.CloseBraces(pair)})
	}
	return edits, nil
}

// head returns the edits of the metadirective itself, for arms that are written in place.
func (c *chain) head(arms []arm) ([]source.Edit, error) {
	if first := arms[0].branches; len(arms) == 1 && len(first) == 1 && !c.needsBlock(first[0]) {
		if first[0].variant.Directive == nil {
			return c.Respell(c.Layout, nil)
		}
		return c.Respell(c.Layout, []editor.Spelled{first[0].variant})
	}
	if c.SharesBrackets(c.Layout) {
		return nil, refuse(c.Span, "it shares its brackets with other attributes")
	}
	lines, all := c.comments()
	lines = append(lines, chainOfArms(arms, func(a *arm) []string {
		if len(a.branches) == 1 {
			return append(c.directiveLines(c.indent, a.branches[0].variant), c.block(a.branches[0], "{")...)
		}
		var lines []string
		for i, b := range a.branches {
			if b.guard != "" || b.variant.Directive != nil {
				lines = append(append(lines, c.opening(i, b)), c.directiveLines(c.indent+c.step, b.variant)...)
			}
		}
		return append(lines, c.closing())
	})...)
	if list, i := c.Siblings(c.region.Stmt); c.Form == source.Attribute && len(c.region.Body) == 0 && c.Governor(c.region.Stmt) == nil &&
		i+1 < len(list) && list[i+1].Kind == host.Empty && list[i+1].Span.Start == c.Skip(all.End, textfile.Blanks) {
		all.End = list[i+1].Span.End // each variant has its own ";"
	}
	return []source.Edit{c.ReplaceLines(all, lines)}, nil
}

// needsBlock reports whether a variant takes one statement where "begin metadirective" holds several.
func (c *chain) needsBlock(b branch) bool {
	body := c.region.Body
	if c.Fortran != nil {
		return c.StopsAtBlock(b.variant.Directive, body)
	}
	return len(c.region.Ends) > 0 && editor.Governs(b.variant.Directive) &&
		b.variant.Association() == directives.Block && (len(body) == 0 || !c.IsOneStatement(body))
}

// block returns the line, if any, that opens or closes the statements of such a variant.
func (c *chain) block(b branch, brace string) []string {
	switch {
	case !c.needsBlock(b), c.Fortran != nil && brace == "}":
		return nil
	case c.Fortran != nil:
		return []string{c.indent + editor.InCase("continue", c.Upper)}
	}
	return []string{c.indent + brace}
}

// tail returns the edits of the end directives, for arms that are written in place.
func (c *chain) tail(arms []arm) ([]source.Edit, error) {
	return c.atEnds(func(old *ast.Region) []string {
		return chainOfArms(arms, func(a *arm) []string {
			if len(a.branches) > 1 {
				return nil
			}
			return append(c.block(a.branches[0], "}"), c.endLines(c.indent, a.branches[0], old)...)
		})
	})
}

// endLines returns a branch's end directive. That of a loop is left out where more than the loop would precede it.
func (c *chain) endLines(indent string, b branch, old *ast.Region) []string {
	if d := b.variant.Directive; d != nil && d.Association() == directives.LoopNest && !editor.IsLoop(c.region.Body) {
		b.variant.Late, old = nil, nil
	}
	return c.directiveLines(indent, c.ends(b.variant, old)...)
}

// atEnds puts lines in the place of each end directive or, if there is none, after the statement.
func (c *chain) atEnds(linesFor func(old *ast.Region) []string) ([]source.Edit, error) {
	var edits []source.Edit
	for _, end := range c.region.Ends {
		l := c.Layouts[end]
		edits = append(edits, c.ReplaceLines(l.Span, append(c.CommentLines(l, l.Span, c.DirectiveIndent(c.indent)), linesFor(end)...)))
	}
	if edits != nil {
		return edits, nil
	}
	lines := linesFor(nil)
	if len(lines) == 0 {
		return nil, nil
	}
	x, err := c.ExtentToEnd(c.region)
	if err != nil {
		return nil, err
	}
	edit, err := c.AfterExtent(x, lines)
	return []source.Edit{edit}, err
}
