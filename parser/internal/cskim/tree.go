package cskim

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// tree is the parser's place in the statements that are being built.
type tree struct {
	lastCut *host.Stmt // the last statement that a cEnd closed
	ended   bool       // the cEnd that is next closed one, and so cuts all that are open
	count   int
}

// frame is an open statement.
type frame struct {
	stmt    *host.Stmt
	first   int // where its Body starts in items
	scope   *host.Scope
	sharers []*host.Stmt // statements of other arms that end with it
}

// add adds a statement with no parts.
func (p *parser) add(kind host.Kind, span source.Span) *host.Stmt {
	s := p.stmts.New(p.arena)
	s.Kind, s.Span, s.Cond, s.Scope = kind, span, p.cond, p.scope
	s.Head = source.Span{Start: span.Start, End: span.Start}
	p.items = append(p.items, s)
	return s
}

// begin opens a statement at the next token.
func (p *parser) begin(kind host.Kind) *host.Stmt {
	s := p.add(kind, p.tok.span)
	p.reopen(s)
	return s
}

func (p *parser) reopen(s *host.Stmt) {
	f := oneMore(&p.frames)
	f.stmt, f.first, f.scope, f.sharers = s, len(p.items), p.scope, nil
}

// end closes the innermost statement, and any scopes that it opened.
func (p *parser) end() {
	top := len(p.frames) - 1
	f := &p.frames[top]
	s := f.stmt
	s.Span.End = max(s.Span.End, p.last)
	if p.ended {
		p.cut()
	}
	if len(p.items) > f.first {
		p.closeBody(f)
	}
	for p.scope != f.scope {
		p.leaveScope()
	}
	p.frames = p.frames[:top]
	p.low.frames = min(p.low.frames, top)
}

func (p *parser) closeBody(f *frame) {
	s := f.stmt
	var waiting []*host.Stmt
	if s == p.lastCut && p.held != cEnd && p.held != cDirective {
		// Directives that end an arm govern what follows the #endif.
		n := len(p.items)
		for ; n > f.first && p.items[n-1].Kind == host.Directive; n-- {
			p.items[n-1].Partial = true
		}
		waiting, p.items = slices.Clone(p.items[n:]), p.items[:n]
	}
	body := p.takeItems(f.first, s)
	p.items = append(p.items, waiting...)
	for _, inner := range body {
		s.Span.End = max(s.Span.End, inner.Span.End)
	}
	for _, sharer := range f.sharers {
		stretch(sharer, s.Span.End)
	}
	if s.Body != nil {
		body = append(s.Body, body...)
	}
	s.Body = body
}

// stretch moves the end of a closed statement on, and so those of the statements around it.
func stretch(s *host.Stmt, end source.Pos) {
	for ; s != nil && s.Span.End < end; s = s.Parent {
		s.Span.End = end
	}
}

// cut marks the innermost statement as lacking its end.
func (p *parser) cut() {
	s := p.frames[len(p.frames)-1].stmt
	s.Partial = true
	if p.tok.code == cEnd {
		p.lastCut, p.ended = s, true
	}
}

// takeItems removes the items from first on, and returns them as the Body of parent.
func (p *parser) takeItems(first int, parent *host.Stmt) host.Stmts {
	body := p.lists.Clone(p.arena, p.items[first:])
	for _, s := range body {
		s.Parent = parent
	}
	p.items = p.items[:first]
	return body
}

// siblings returns the Body so far of the innermost statement.
func (p *parser) siblings() []*host.Stmt {
	if len(p.frames) == 0 {
		return p.items
	}
	return p.items[p.frames[len(p.frames)-1].first:]
}

func (p *parser) lastItem() *host.Stmt {
	if list := p.siblings(); len(list) > 0 {
		return list[len(list)-1]
	}
	return nil
}

// directiveBefore adds the directive that is the next token before the innermost statement.
func (p *parser) directiveBefore() {
	f := &p.frames[len(p.frames)-1]
	s := p.note.directive
	s.Scope = f.scope
	p.items = slices.Insert(p.items, f.first-1, s)
	f.first++
	p.advance()
}
