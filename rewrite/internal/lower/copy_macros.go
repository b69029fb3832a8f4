package lower

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// checkHiddenStorage refuses to copy a C statement in which a macro makes, or may make, a static variable or a label.
func (w *lowerer) checkHiddenStorage(s *host.Stmt) error {
	if w.Fortran != nil || s.Kind == host.Directive || s.Head.Len() == 0 {
		return nil
	}
	tokens := w.asWritten(s)
	_, oneReading := w.File.Host.Expand(tokens, s.Cond)
	for _, expansion := range w.given.Host.Expansions(tokens, nil) {
		if slices.ContainsFunc(expansion, makesStatic) && !declaresConstant(s) {
			return refuse(s.Span, "its statement must be copied, and each copy would have its own static variable from a macro")
		}
		if (!oneReading || len(w.File.Host.AssumedMacros(tokens, s.Cond)) > 0) && makesLabel(expansion) {
			return refuse(s.Span, "its statement must be copied, and a macro may make a label in it")
		}
	}
	return nil
}

// asWritten returns the tokens of a statement's head before the parser expanded a macro that starts it.
func (w *lowerer) asWritten(s *host.Stmt) []source.Token {
	tokens := s.Tokens()
	if w.Fortran == nil && len(tokens) > 0 && tokens[0].Flags&source.FromMacro != 0 {
		return scan.Tokens(nil, w.File.Source.Slice(s.Head), s.Head.Start, w.Lang)
	}
	return tokens
}

// checkHiddenCode refuses to copy a statement whose text is out of sight.
func (w *lowerer) checkHiddenCode(s *host.Stmt) error {
	tokens := s.Tokens()
	switch {
	case w.Fortran != nil && s.Kind == host.Opaque && len(tokens) > 1 && strings.EqualFold(tokens[0].Text, "include"):
		return refuse(s.Span, "its statement must be copied, and the included text may hold a label")
	case w.isUnseenStatement(s, tokens):
		return refuse(s.Span, "its statement must be copied, and the macro `%s`, whose definition is not certain, may hide a static variable or a label; give -I or -D",
			tokens[0].Text)
	}
	return nil
}

func makesStatic(t source.Token) bool {
	return t.Flags&source.FromMacro != 0 && slices.Contains([]string{"static", "thread_local", "_Thread_local", "__thread"}, t.Text)
}

// declaresConstant reports whether a statement declares a constant, of which each copy may have its own.
func declaresConstant(s *host.Stmt) bool {
	return s.Kind == host.Declaration && len(s.Decls) > 0 && s.Decls[0].Has(host.Const)
}

// makesLabel reports whether a macro makes a C label in some tokens.
func makesLabel(tokens []source.Token) bool {
	for i, t := range tokens[:max(len(tokens)-1, 0)] {
		startsStatement := i == 0 || slices.Contains([]string{";", "{", "}"}, tokens[i-1].Text)
		if startsStatement && t.Kind == source.Ident && t.Text != "default" && tokens[i+1].Text == ":" && tokens[i+1].Flags&source.FromMacro != 0 {
			return true
		}
	}
	return false
}

// isUnseenStatement reports whether a macro whose definition is out of sight makes a whole statement or its storage class. A name that
// nothing in sight declares is taken for one if it is in capitals, and follows a header that is out of sight or stands in a header,
// whose includers may define it.
func (w *lowerer) isUnseenStatement(s *host.Stmt, tokens []source.Token) bool {
	if len(tokens) == 0 || tokens[0].Kind != source.Ident {
		return false
	}
	// In "PERSISTENT int n" a word stands before the type, where it may be a storage class.
	leadsType := s.Kind == host.Declaration && len(s.Decls) > 0 && len(tokens) > 2 &&
		tokens[1].Kind == source.Ident && tokens[1].Span.End < s.Decls[0].Span.Start && !declaresConstant(s)
	if s.Kind != host.Opaque && (w.Fortran != nil || s.Kind != host.Simple && !leadsType) {
		return false
	}
	_, next := scan.Run(tokens).Group(1)
	if next < len(tokens) && tokens[next].Kind == source.Punct && tokens[next].Text != "<<" {
		return false // it is an operand, as in "A(i, j) = 0"
	}
	name := tokens[0].Text
	if w.IsMacro(name) {
		return w.isUnsettledStatement(s)
	}
	mayBeDefined := w.File.Host.UnseenHeaderBefore(s.Span.Start) || source.IsHeader(w.File.Source.Name())
	return scan.InCapitals(name) && len(name) > 1 && s.Scope.Lookup(name, s.Span.Start) == nil && mayBeDefined
}

// isUnsettledStatement reports whether a statement starts with a macro whose definition is only assumed.
func (w *lowerer) isUnsettledStatement(s *host.Stmt) bool {
	isUnsettled := func(tokens []source.Token) bool { return len(tokens) > 0 && tokens[0].Flags&source.Unsettled != 0 }
	return slices.ContainsFunc(w.File.Host.Expansions(s.Tokens(), s.Cond), isUnsettled)
}
