package pp

import (
	"iter"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

type lineKind uint8

const (
	lineOther lineKind = iota
	lineIf
	lineElif
	lineElse
	lineEndif
	lineDefine
	lineUndef
	lineInclude
	linePush // #pragma push_macro
	linePop
	lineOnce
	linePragma
	lineMarker
)

func (k lineKind) isConditional() bool { return lineIf <= k && k <= lineEndif }

// event is for conditional lines, whose events are in the same order.
func (k lineKind) event() Event { return If + Event(k-lineIf) }

// line is a "#" line, taken apart as far as that is cheap.
type line struct {
	kind    lineKind
	negated bool // #ifndef or #elifndef
	quoted  bool // an include in quotes
	span    source.Span
	keyword string
	name    string         // of the macro, or of the file to include; "" for a computed include
	rest    string         // what follows the keyword
	tokens  []source.Token // of rest, for an #if in a header
	macro   *macro
}

var includeWords = []string{"include", "include_next", "import"}

func parseLine(file *source.File, span source.Span) line {
	c := cursor{text: file.Text()[:span.End], at: int(span.Start)}
	l := line{span: span}
	c.next()
	keyword := c.next()
	l.keyword, l.rest = keyword.Text, c.rest()
	switch l.keyword {
	case "if":
		l.kind = lineIf
	case "elif":
		l.kind = lineElif
	case "ifdef", "ifndef":
		l.kind, l.name, l.negated = lineIf, c.name().Text, l.keyword == "ifndef"
	case "elifdef", "elifndef":
		l.kind, l.name, l.negated = lineElif, c.name().Text, l.keyword == "elifndef"
	case "else":
		l.kind = lineElse
	case "endif":
		l.kind = lineEndif
	case "define":
		if name := c.name(); name.Text != "" {
			l.kind, l.name = lineDefine, name.Text
			l.macro = &macro{file: file, span: name.Span, text: c.rest()}
		}
	case "undef":
		l.kind, l.name = lineUndef, c.name().Text
	case "pragma":
		l.kind, l.name = pragmaKind(&c)
	case "line":
		l.kind = lineMarker
	default:
		if keyword.Kind == source.Number {
			l.kind, l.rest = lineMarker, c.text[keyword.Span.Start:]
		} else if slices.Contains(includeWords, l.keyword) {
			l.kind = lineInclude
			l.name, l.quoted = headerName(l.rest)
		}
	}
	return l
}

func pragmaKind(c *cursor) (kind lineKind, name string) {
	switch word := c.next().Text; word {
	case "once":
		return lineOnce, ""
	case "push_macro", "pop_macro":
		c.next()
		if name = strings.Trim(c.next().Text, `"`); word == "push_macro" {
			return linePush, name
		}
		return linePop, name
	}
	return linePragma, ""
}

// headerName reads "name" or <name>.
func headerName(text string) (name string, quoted bool) {
	i, _ := scan.SkipBlanks(text, 0, true)
	if text = text[i:]; strings.Contains(text, "\n") {
		text = scan.Unsplice(text)
	}
	closer := ">"
	if quoted = strings.HasPrefix(text, `"`); quoted {
		closer = `"`
	} else if !strings.HasPrefix(text, "<") {
		return "", false
	}
	name, _, _ = strings.Cut(text[1:], closer)
	return strings.ReplaceAll(name, `\`, "/"), quoted
}

// cursor reads C tokens one at a time.
type cursor struct {
	text string
	at   int
}

// next returns a token with no text at the end.
func (c *cursor) next() (t source.Token) {
	if c.at, _ = scan.SkipBlanks(c.text, c.at, true); c.at < len(c.text) {
		t.Span.Start = source.Pos(c.at)
		t.Text, c.at, t.Kind = scan.CToken(c.text, c.at)
		t.Span.End = source.Pos(c.at)
	}
	return t
}

func (c *cursor) name() source.Token {
	if t := c.next(); t.Kind == source.Ident {
		return t
	}
	return source.Token{}
}

func (c *cursor) rest() string { return c.text[c.at:] }

func isBlank(text string) bool {
	end, _ := scan.SkipBlanks(text, 0, true)
	return end == len(text)
}

// linesOf yields the "#" lines of a file.
func linesOf(file *source.File) iter.Seq[line] {
	return func(yield func(line) bool) {
		if !file.Lang().IsFortran() {
			cLines(file, yield)
			return
		}
		text := scan.Fortran{Text: file.Text(), Fixed: file.Lang() == source.FortranFixed, Preprocessed: true}
		for l := range text.Lines() {
			if l.Kind == scan.FortranPreprocessor && !yield(parseLine(file, source.Span{Start: l.First, End: l.Span.End})) {
				return
			}
		}
	}
}

// cLines reads only the lines that hold a "#", or that open something in which one could hide.
func cLines(file *source.File, yield func(line) bool) {
	text := file.Text()
	needles, found := [...]string{"#", "/*", `R"`}, [...]int{-1, -1, -1}
	for at := 0; at < len(text); {
		for i, needle := range needles {
			if found[i] < at {
				if found[i] = at + strings.Index(text[at:], needle); found[i] < at {
					found[i] = len(text)
				}
			}
			if found[0] == len(text) {
				return
			}
		}
		at += scan.StartOfLastLine(text[at:min(found[0], found[1], found[2])])
		at, _ = scan.SkipBlanks(text, at, false)
		end := scan.EndOfLogicalLine(text, at)
		span := source.Span{Start: source.Pos(at), End: source.Pos(end)}
		if at < end && text[at] == '#' && !yield(parseLine(file, span)) {
			return
		}
		at = end + 1
	}
}
