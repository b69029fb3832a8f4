package rewrite

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/source"
)

// FormatOptions says how to lay directives out. The zero value is ready to use.
type FormatOptions struct {
	// Width is the column at which directives are wrapped. Zero means 100, and in fixed form the last column
	// that is read. Fortran never passes the language's own limit.
	Width int
	Case  Case
}

// Case is a letter case for Fortran's sentinels and for OpenMP's own words there.
type Case uint8

// The letter cases.
const (
	KeepCase Case = iota
	LowerCase
	UpperCase
)

var caseNames = []string{KeepCase: "keep", LowerCase: "lower", UpperCase: "upper"}

// String returns "keep", "lower" or "upper".
func (c Case) String() string { return caseNames[min(c, UpperCase)] }

// MarshalText returns what [Case.String] does.
func (c Case) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads "keep", "lower" or "upper".
func (c *Case) UnmarshalText(text []byte) error {
	i := slices.Index(caseNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown letter case %q: want keep, lower or upper", text)
	}
	*c = Case(i)
	return nil
}

// Format returns the edits that give each directive canonical spacing and wrapping, in order; there are none if
// the file has that already. It changes no word, and keeps indentation, comments and macros. It leaves alone a
// directive that has an error, that a macro makes, or that holds preprocessor lines or sequence numbers.
func Format(f *ast.File, opts FormatOptions) []source.Edit {
	edits, _ := FormatContext(context.Background(), f, opts) // that context never ends
	return edits
}

// FormatContext is like [Format], but gives up with the error of ctx if that ends first.
func FormatContext(ctx context.Context, f *ast.File, opts FormatOptions) ([]source.Edit, error) {
	e := newEditor(f, opts.Width)
	var edits []source.Edit
	for readings := range readingsOf(f) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(readings, func(r *ast.Region) bool { return isBroken(r.Directive) }) {
			continue
		}
		if edit, ok := e.format(readings[0], opts.Case); ok {
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

// readingsOf yields the regions of each directive in the text.
func readingsOf(f *ast.File) iter.Seq[[]*ast.Region] {
	return func(yield func([]*ast.Region) bool) {
		for all := slices.Collect(f.All()); len(all) > 0; {
			n := 1
			for n < len(all) && all[n].Stmt.Span.Start < all[0].Stmt.Span.End {
				n++
			}
			if !yield(all[:n]) {
				return
			}
			all = all[n:]
		}
	}
}

// isBroken reports whether a directive or any of its variants has an error.
func isBroken(d *ast.Directive) bool {
	for n := range ast.Preorder(d) {
		switch n := n.(type) {
		case *ast.Bad:
			return true
		case *ast.Directive:
			if n.Broken {
				return true
			}
		}
	}
	return false
}

func (e *editor) format(r *ast.Region, letters Case) (source.Edit, bool) {
	l, err := e.readLayout(r)
	if err != nil || len(l.foreign)+len(l.ignored) > 0 || r.Directive.Name.Has(directives.Extension) || e.isUnfinished(l) {
		return source.Edit{}, false
	}
	words, ok := e.withComments(l)
	if !ok {
		return source.Edit{}, false
	}
	st, changed := e.styleOf(l, e.directiveIndent(e.indent(l.Span.Start))), l.Span
	if l.Form != source.PragmaLine && l.Form != source.Sentinel {
		changed = span(e.skipBack(l.inner().Start, blanks), e.skip(l.inner().End, blanks))
		st.open, st.close = strings.Repeat(" ", btoi(e.text[changed.Start-1] != '(')), ""
		if e.text[changed.Start-1] == '\n' {
			changed.Start, st.open = l.inner().Start, ""
		}
		if !e.startsLine(l.Span.Start) || e.sharesBrackets(l) {
			st.width = unbounded // its column depends on how the text before it is laid out
		}
	}
	if to := [...]func(string) string{LowerCase: strings.ToLower, UpperCase: strings.ToUpper}; e.fortran != nil && letters != KeepCase && int(letters) < len(to) {
		e.setCase(words, to[letters])
		st.open, st.lead, st.hang = to[letters](st.open), to[letters](st.lead), to[letters](st.hang)
	}
	text := st.spell(e.column(changed.Start), words, r.Directive.Category() == directives.Meta)
	return e.shrink(source.Edit{Span: changed, Text: text})
}

// isUnfinished reports whether more of a Fortran directive than a comment lies outside its words: a last
// continuation mark, or a comment in C's style, whose place only the preprocessor knows.
func (e *editor) isUnfinished(l *layout) bool {
	if e.fortran == nil {
		return false
	}
	at := l.Span.Start
	for _, w := range l.words {
		if gap := span(at, w.span.Start); len(l.commentsIn(gap)) == 0 && strings.Contains(e.file.Source.Slice(gap), "/*") {
			return true
		}
		at = w.span.End
	}
	rest := strings.TrimLeft(e.slice(at, e.line(at).End), blanks)
	return rest != "" && rest[0] != '!'
}

// withComments returns a directive's words with its comments among them, unless one of those cannot be placed.
func (e *editor) withComments(l *layout) ([]word, bool) {
	words, rest, inner := make([]word, 0, len(l.words)+len(l.comments)), l.words, l.inner()
	for _, c := range l.comments {
		n, _ := wordAt(rest, c.span.Start)
		words, rest = append(words, rest[:n]...), rest[n:]
		if !inner.Contains(c.span) || len(rest) == 0 {
			return nil, false
		}
		last := &words[len(words)-1]
		switch {
		case last.span.End > c.span.Start:
			return nil, false
		case e.fortran != nil:
			last.comments = append(last.comments, c)
		case !strings.HasPrefix(c.text, "/*") || strings.Contains(c.text, "\n") || l.Form == source.PragmaOperator:
			return nil, false
		default:
			words = append(words, word{text: c.text, spaced: last.text != "("})
			rest[0].spaced = rest[0].spaced || !oneOf(rest[0].text, ",", ":", ")", "]", "}")
		}
	}
	return append(words, rest...), true
}
