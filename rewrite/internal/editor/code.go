package editor

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// conditionalSentinel starts a Fortran statement that is compiled only with OpenMP.
const conditionalSentinel = "!$ "

// Code is new host code, line by line. Fortran is in free form, with whole statements on each line.
type Code []string

// ReadCode returns the lines of some code, or why they cannot stand among other statements.
func (e *Editor) ReadCode(text string) (Code, error) {
	var code Code
	for line := range strings.Lines(strings.Trim(text, "\r\n")) {
		line = strings.TrimRight(line, " \t\r\n")
		switch start := strings.TrimLeft(line, textfile.Blanks); {
		case strings.HasPrefix(start, "#"), e.Fortran != nil && strings.HasPrefix(start, "!$") && !strings.HasPrefix(start, conditionalSentinel):
			return nil, fmt.Errorf("%q is a directive or a preprocessor line", start)
		case e.Fortran != nil:
			if err := checkFortranLine(start); err != nil {
				return nil, err
			}
		}
		code = append(code, line)
	}
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("it is empty")
	case e.Fortran == nil && !isWholeC(text, e.Lang):
		return nil, errors.New(`its brackets must match, and it must end with ";" or "}"`)
	}
	return code, nil
}

func checkFortranLine(line string) error {
	tokens := scan.Tokens(nil, strings.TrimPrefix(line, conditionalSentinel), 0, source.FortranFree)
	switch {
	case len(tokens) == 0:
	case tokens[0].Kind == source.Number:
		return fmt.Errorf("%q has a label, which the procedure may have already", line)
	case !isBalanced(tokens) || tokens[0].Text == "&" || tokens[len(tokens)-1].Text == "&":
		return fmt.Errorf("%q is not a whole statement: write each on one line, however long", line)
	}
	return nil
}

func isWholeC(text string, lang source.Lang) bool {
	const probe = "probe" // an open comment or a last backslash would take it in
	tokens := scan.Tokens(nil, text+"\n"+probe, 0, lang)
	n := len(tokens) - 1
	if n < 0 || int(tokens[n].Span.Start) != len(text)+1 || !isBalanced(tokens) {
		return false
	}
	return n == 0 || tokens[n-1].Text == ";" || tokens[n-1].Text == "}"
}

func isBalanced(tokens []source.Token) bool {
	depth := 0
	for _, t := range tokens {
		if depth += scan.BracketStep(t.Text); depth < 0 || t.Kind == source.Invalid {
			return false
		}
	}
	return depth == 0
}

// NeedsOpenMP reports whether the code is Fortran that a build without OpenMP takes for comments.
func (c Code) NeedsOpenMP() bool {
	return !slices.ContainsFunc(c, func(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line)+"!", "!") })
}

// LayOut returns the lines to write for code at a place. Fortran gets the file's source form, and long lines are continued.
func (e *Editor) LayOut(code Code, indent string, at source.Pos) (lines []string) {
	for _, line := range code {
		switch {
		case line == "":
		case e.Fortran == nil:
			line = indent + line
		default:
			line = e.fortranLine(line, indent, 0, at)
		}
		lines = append(lines, line)
	}
	return lines
}

// LineWithOpenMP returns the lines of a Fortran statement that is compiled only with OpenMP. They leave some spare
// columns, for indentation that is added later.
func (e *Editor) LineWithOpenMP(statement, indent string, spare int, at source.Pos) string {
	return e.fortranLine(conditionalSentinel+statement, indent, spare, at)
}

func (e *Editor) fortranLine(line, indent string, spare int, at source.Pos) string {
	text := strings.TrimLeft(line, textfile.Blanks)
	if e.MayBeFixed() { // a tab or a short margin would mean something else there
		indent = strings.Repeat(" ", max(len(indent), len(textfile.FixedMargin)))
	}
	indent += strings.Repeat(" ", len(line)-len(text))
	indent = indent[:min(len(indent), e.Limit()/2)]
	st := e.FortranStyle("", indent, at)
	st.Width -= spare
	text, isConditional := strings.CutPrefix(text, conditionalSentinel)
	switch {
	case isConditional && e.MayBeFixed():
		indent, st.Lead = "!$"+indent[2:], "!$"+st.Lead[2:]
	case isConditional:
		indent += conditionalSentinel
		st.Lead = indent + "&"
	}
	st.Hang = st.Lead + " "
	tokens := scan.Tokens(nil, text, 0, e.Lang)
	if len(tokens) == 0 {
		return indent + text
	}
	comment := text[tokens[len(tokens)-1].Span.End:]
	return indent + st.Spell(len(indent), e.joinMacroUses(WordsOf(text, e.Lang)), false) + comment
}

// TakesNoCode reports whether a directive's statement has a fixed form, beside which no call or "if" may stand.
func TakesNoCode(d *ast.Directive) bool {
	return slices.Contains([]directives.Kind{
		directives.Allocators, directives.Atomic, directives.Dispatch, directives.Fuse, directives.Workdistribute, directives.Workshare,
	}, d.Name.Last())
}

// LoopsBetween returns how many loops of a region's body hold the statements that have the given parent.
func LoopsBetween(outer *ast.Region, parent *host.Stmt) (n int) {
	for s := parent; s != nil && s != outer.Stmt.Parent; s = s.Parent {
		n += textfile.OneIf(s.IsLoop())
	}
	return n
}

// The directives of OpenACC, CUDA Fortran and single compilers that must stay next to their statement.
var (
	foreignOpening = regexp.MustCompile(`(?i)^(#\s*pragma\s+(acc\s+(parallel|kernels|serial|loop|atomic)|(gcc\s+)?(ivdep|(no)?unroll|(no)?vector|simd)|clang\s+loop)` +
		`|[!c*](\$acc\s+((parallel|kernels|serial)\s+)?(loop|atomic)|\$cuf\s+kernel|(dir|dec|gcc)\$\s*(ivdep|(no)?unroll|(no)?vector|simd)))`)
	foreignClosing = regexp.MustCompile(`(?i)^[!c*]\$acc\s+end\s*((parallel|kernels|serial)\s+loop|atomic)`)
	opensOrEndsIf  = regexp.MustCompile(`^#\s*(if|endif)`)
)

// ForeignDirectiveBefore returns the line of another directive language that takes the statement at a place, or "".
func (e *Editor) ForeignDirectiveBefore(at source.Pos) string {
	if !e.StartsLine(at) {
		return ""
	}
	for line := e.Line(at); line.Start > e.Line(0).Start; {
		line = e.Line(line.Start - 1)
		isContinued := line.Start > 0 && strings.HasSuffix(e.File.Source.Slice(e.Line(line.Start-1)), `\`)
		switch text := strings.TrimSpace(e.File.Source.Slice(line)); {
		case foreignOpening.MatchString(text):
			return text
		case !isContinued && !e.mayPartDirectives(line):
			return ""
		}
	}
	return ""
}

// ForeignEndAfter returns the line of another directive language that ends the statement before a place, or "".
func (e *Editor) ForeignEndAfter(at source.Pos) string {
	for line := e.Line(at); e.Fortran != nil && e.NextLine(line.End) > line.End; {
		line = e.Line(e.NextLine(line.End))
		if text := strings.TrimSpace(e.File.Source.Slice(line)); foreignClosing.MatchString(text) {
			return text
		} else if !e.mayPartDirectives(line) {
			break
		}
	}
	return ""
}

// mayPartDirectives reports whether a line is blank, a comment, or an #if or #endif.
func (e *Editor) mayPartDirectives(line source.Span) bool {
	text := strings.TrimSpace(e.File.Source.Slice(line))
	if e.Fortran != nil && e.Fortran.Line(line.Start).Kind == scan.FortranComment {
		return true
	}
	return text == "" || strings.HasPrefix(text, "//") || opensOrEndsIf.MatchString(text)
}
