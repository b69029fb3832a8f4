package parser

import (
	"fmt"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/syntax"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// ParseDirective reads one directive, with any continuation lines. The text may start with "#pragma omp" or a
// Fortran sentinel, be a _Pragma operator or an attribute, or be just the directive's name and clauses.
// Spans count bytes of the text. No macro is expanded.
//
// If opts.Lang is zero, "!$omp" means free-form Fortran, "c$omp" and "*$omp" mean fixed form, and all else C++.
//
// The directive is never nil. The error is a [source.Diagnostics], and is nil unless one of them is an error.
func ParseDirective(text string, opts Options) (*ast.Directive, error) {
	lang := opts.Lang
	if lang == 0 {
		lang = sentinelLang(text)
	}
	// Room of a constant size is on the stack, but must be cleared, so a short text gets little.
	var room []source.Token
	switch {
	case len(text) <= 32:
		room = make([]source.Token, 0, 10)
	case len(text) <= 64:
		room = make([]source.Token, 0, 30)
	case len(text) <= 100:
		room = make([]source.Token, 0, 52)
	case len(text) <= 200:
		room = make([]source.Token, 0, 96)
	case len(text) <= maxDirectiveText:
		room = make([]source.Token, 0, len(text)/2)
	}
	var p source.Pragma
	var fault *source.Diagnostic
	switch {
	case len(text) > maxDirectiveText:
		fault = &source.Diagnostic{Code: limit.Code, Message: fmt.Sprintf("this directive is longer than %d bytes", limit.DirectiveBytes)}
	case lang.IsFortran():
		p, fault = fortranPragma(room, text, lang)
	case strings.HasPrefix(text, pragmaOMP) && strings.IndexByte(text, '\n') < 0:
		p.Tokens, p.Preprocessed = scan.Tokens(room, text[len(pragmaOMP):], source.Pos(len(pragmaOMP)), source.CPP), true
		p.Span.End = max(source.Pos(len(pragmaOMP)), source.SpanOf(p.Tokens).End)
	default:
		p, fault = cPragma(room, text)
	}
	d, diagnostics := syntax.ParseText(text, lang, &p, syntax.Options{Std: opts.Std})
	if fault != nil {
		if len(p.Tokens) == 0 {
			diagnostics = nil // they would only say that there is no directive
		}
		fault.Severity, d.Broken = source.Error, true
		diagnostics = append(diagnostics, *fault)
	}
	if len(diagnostics) == 0 {
		return d, nil
	}
	file := source.NewFile("", text, lang)
	for i := range diagnostics {
		diagnostics[i].File = file
	}
	return d, diagnostics.Err()
}

const (
	// pragmaOMP is how nearly all C directives start.
	pragmaOMP = "#pragma omp "
	// maxDirectiveText leaves room for comments and blanks around a directive of the greatest size.
	maxDirectiveText = 2 * limit.DirectiveBytes
)

func sentinelLang(text string) source.Lang {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	switch text = text[start:]; {
	case len(text) < len("!$omp") || text[1] != '$' || text[2]|0x20 != 'o' || text[3]|0x20 != 'm':
		return source.CPP
	case text[0] == '!':
		return source.FortranFree
	}
	return source.FortranFixed
}

func cPragma(scratch []source.Token, text string) (p source.Pragma, fault *source.Diagnostic) {
	start, _ := scan.SkipBlanks(text, 0, true)
	body, end := start, len(text)
	if strings.IndexByte(text[start:], '\n') >= 0 {
		end = scan.EndOfLogicalLine(text, start)
	}
	switch rest := text[start:]; {
	case strings.HasPrefix(rest, pragmaOMP):
		body += len(pragmaOMP)
	case strings.HasPrefix(rest, "#"):
		name, afterName := scan.HashName(text, start)
		word := ""
		if body, _ = scan.SkipBlanks(text, afterName, false); body < end {
			word, body, _ = scan.CToken(text, body)
		}
		if name != "pragma" || word != "omp" {
			return p, syntaxFault(start, end, "expected `#pragma omp`")
		}
	case strings.HasPrefix(rest, "["), strings.HasPrefix(rest, "_Pragma"), strings.HasPrefix(rest, "__pragma"):
		return bracketedPragma(text, start)
	}
	tokens := scan.Tokens(scratch, text[body:end], source.Pos(body), source.CPP)
	if body == start && len(tokens) > 0 && tokens[0].Text == "omp" {
		tokens = tokens[1:]
	}
	span := source.Span{Start: source.Pos(start), End: max(source.Pos(body), source.SpanOf(tokens).End)}
	return source.Pragma{Span: span, Preprocessed: true, Tokens: tokens}, textAfter(text, end)
}

// bracketedPragma reads an attribute, or a pragma written as an operator.
func bracketedPragma(text string, start int) (p source.Pragma, fault *source.Diagnostic) {
	var tokens []source.Token
	open := start
	if text[start] != '[' {
		var name source.Token
		name.Text, open, name.Kind = scan.CToken(text, start)
		name.Span = source.Span{Start: source.Pos(start), End: source.Pos(open)}
		tokens = append(tokens, name)
	}
	tokens, end, ok := scan.Bracketed(tokens, text, open)
	var found []source.Pragma
	switch {
	case !ok:
		return p, syntaxFault(start, end, "the brackets around the directive do not match")
	case scan.IsAttribute(tokens):
		found = scan.AttributePragmas(tokens)
	case open > start:
		words, form := scan.PragmaOperand(text, tokens)
		if p, ok := scan.AsPragma(words, source.SpanOf(tokens), form); ok {
			found = append(found, p)
		}
	}
	if len(found) != 1 {
		return p, syntaxFault(start, end, fmt.Sprintf("expected one OpenMP directive, found %d", len(found)))
	}
	if next, _ := scan.SkipBlanks(text, end, true); strings.HasPrefix(text[next:], ";") {
		end = next + 1
	}
	return found[0], textAfter(text, end)
}

func textAfter(text string, end int) *source.Diagnostic {
	if next, _ := scan.SkipBlanks(text, end, true); next < len(text) {
		return syntaxFault(next, next+1, moreText)
	}
	return nil
}

const moreText = "expected one directive, found more text after it; is the line before not continued?"

func syntaxFault(start, end int, message string) *source.Diagnostic {
	return &source.Diagnostic{Span: source.Span{Start: source.Pos(start), End: source.Pos(end)}, Code: codes.Syntax, Message: message}
}

func fortranPragma(scratch []source.Token, text string, lang source.Lang) (source.Pragma, *source.Diagnostic) {
	f := scan.Fortran{Text: text, Fixed: lang == source.FortranFixed}
	first := f.Line(0)
	for first.Kind == scan.FortranBlank && int(first.Next) < len(text) {
		first = f.Line(first.Next)
	}
	bare := first.Kind != scan.FortranDirective
	if bare {
		first = scan.FortranLine{Kind: scan.FortranDirective, Span: first.Span, First: first.First, Body: first.Span, Next: first.Next}
	}
	p, next, dangling := f.Directive(scratch, &first)
	if bare {
		p.Span = source.SpanOf(p.Tokens)
	}
	switch {
	case first.Glued:
		return p, syntaxFault(int(first.First), int(first.Body.Start), "expected a blank after the sentinel")
	case !dangling.IsZero():
		return p, syntaxFault(int(dangling.Start), int(dangling.End), "expected a continuation line after `&`")
	}
	for int(next) < len(text) {
		l := f.Line(next)
		if next = l.Next; l.Kind != scan.FortranBlank && l.Kind != scan.FortranComment {
			return p, syntaxFault(int(l.First), int(l.Span.End), moreText)
		}
	}
	return p, nil
}
