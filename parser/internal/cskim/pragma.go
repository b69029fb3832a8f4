package cskim

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// pragmaLine reads a live #pragma line.
func (p *parser) pragmaLine(line source.Span) {
	// The start of a line that is far over the limit is enough to have it refused.
	start := source.Span{Start: line.Start, End: min(line.End, line.Start+2*limit.DirectiveBytes)}
	p.scratch = scan.HashLine(p.scratch[:0], p.text, start)
	if start != line && source.SpanOf(p.scratch).Len() < 3*limit.DirectiveBytes/2 {
		p.scratch = scan.HashLine(p.scratch[:0], p.text, line)
	}
	line.End = line.Start
	p.pushWords(p.scratch, line, source.PragmaLine, pp.Reading{Cond: p.pp.Cond()})
}

// pragmaOperator reads the _Pragma or __pragma that is the next token, and reports whether it was whole.
func (p *parser) pragmaOperator() bool {
	all, end, ok := p.bracketed(p.pos)
	if !ok {
		return false
	}
	p.pos = end
	p.gaps++
	if all[0].Text == "_Pragma" && all[2].Kind == source.Ident {
		if readings := p.pp.Expand(all); readings != nil {
			p.pushReadings(readings, source.SpanOf(all))
			return true
		}
	}
	return p.pushEmbedded(all, pp.Reading{Cond: p.pp.Cond()})
}

// attribute reads the attribute specifier that the next token starts, and reports whether there is one.
func (p *parser) attribute() bool {
	if !scan.StartsAttribute(p.text, p.tok.source()) {
		return false
	}
	all, end, ok := p.bracketed(int(p.tok.span.Start))
	if !ok || !scan.IsAttribute(all) {
		p.unclosed = max(p.unclosed, end)
		return false
	}
	p.pos = end
	p.gaps++
	if len(scan.AttributePragmas(all)) == 0 { // a macro may make the attribute
		p.misspeltAttribute(all)
		if readings := p.pp.Expand(all); readings != nil {
			p.pushReadings(readings, source.SpanOf(all))
		}
		return true
	}
	return p.pushEmbedded(slices.Clone(all), pp.Reading{Cond: p.pp.Cond()})
}

// pushEmbedded queues the directives of a pragma operator or an attribute specifier, and reports whether the
// tokens are one. from is the expansion that made them, if any.
func (p *parser) pushEmbedded(all []source.Token, from pp.Reading) bool {
	if all[0].Kind == source.Ident {
		words, form := scan.PragmaOperand(p.text, all)
		p.pushWords(words, source.SpanOf(all), form, from)
		return true
	}
	if !scan.IsAttribute(all) {
		return false
	}
	for _, pragma := range scan.AttributePragmas(all) {
		p.pushDirective(pragma, from)
	}
	return true
}

// pushWords queues the directive that a pragma's words make, or notes a near miss.
func (p *parser) pushWords(words []source.Token, span source.Span, form source.Form, from pp.Reading) {
	if len(words) == 0 || words[0].Text != "omp" {
		if miss, found := missOf(words, p.beforeLoop); found {
			p.addMiss(miss, from.Tokens != nil)
		}
		return
	}
	kept := p.tokens.Take(p.arena, len(words))[:0]
	for _, t := range words {
		if t.Kind == source.Invalid && isWideBlank(t.Text) { // Clang takes it for a blank
			p.addMiss(blankMiss(t), from.Tokens != nil)
		} else {
			kept = append(kept, t)
		}
	}
	pragma, _ := scan.AsPragma(kept, span, form)
	p.pushDirective(pragma, from)
}

// beforeLoop reports whether a for statement follows in the text, perhaps after "#" lines.
func (p *parser) beforeLoop() bool {
	steps := 0
	for t := range p.ahead() {
		if steps++; t.code < cDirective || steps > 8 {
			return t.word == scan.KwFor
		}
	}
	return false
}

// pushDirective queues a token for each reading of a directive.
func (p *parser) pushDirective(pragma source.Pragma, from pp.Reading) {
	pragma.Blind, pragma.FromMacro, pragma.Macros = p.pp.Blind(), from.Tokens != nil, from.Macros
	readings := p.pp.ExpandUnder(pragma.Written, from.Cond)
	if readings == nil {
		readings = []pp.Reading{{Tokens: pragma.Written, Cond: from.Cond}}
	}
	for _, r := range readings {
		reading := pragma
		reading.Tokens, reading.Macros = r.Tokens, slices.Concat(from.Macros, r.Macros)
		reading.Blind = reading.Blind || r.Refused
		s := p.stmts.New(p.arena)
		s.Kind, s.Span, s.Cond, s.Pragma = host.Directive, pragma.Span, r.Cond, &reading
		p.push(cDirective, pragma.Span, note{directive: s})
	}
}

// directive adds the directive that is the next token to the tree.
func (p *parser) directive() {
	s := p.note.directive
	s.Scope = p.scope
	p.items = append(p.items, s)
	p.advance()
}

// isVariantBorder reports whether the directive is "begin declare variant" or its end, as first says.
func isVariantBorder(s *host.Stmt, first string) bool {
	t := s.Pragma.Tokens
	return len(t) >= 2 && t[0].Text == first &&
		(t[1].Text == "declare_variant" || len(t) >= 3 && t[1].Text == "declare" && t[2].Text == "variant")
}

// variantBlock reads the code up to "end declare variant" on its own, since it need not parse where the
// selector does not match (OpenMP 6.0, 9.6.5).
func (p *parser) variantBlock() {
	outer, depth, low := p.inVariant, p.depth, p.low.depth
	p.inVariant = true
	p.nesting++
	for span := p.tok.span; p.tok.code == cDirective && p.tok.span == span; {
		p.directive()
	}
	p.fragment()
	p.nesting--
	p.inVariant, p.depth, p.low.depth = outer, depth, low
	if p.held == cDirective {
		p.tok.code = cDirective
		p.directive()
	}
}
