package scope

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// This file finds the uses that some builds drop although no #if stands around them: the arguments of a macro such as
// assert, and the branches of "if constexpr".

// mayAllBeDropped reports whether some build may have none of a variable's uses.
func (c *Construct) mayAllBeDropped(v *sharing.Variable) bool {
	return len(v.Uses) > 0 && !slices.ContainsFunc(v.Uses, func(use sharing.Use) bool {
		return !c.isInMacro(use) && !c.isUnderConstexprTest(use.Stmt)
	})
}

// isInMacro reports whether a use stands in the arguments or the text of a macro that may have several definitions.
func (f *File) isInMacro(use sharing.Use) bool {
	tokens := scan.Run(use.Stmt.Tokens())
	isExpanded := slices.ContainsFunc(tokens, func(t source.Token) bool { return t.Flags&source.FromMacro != 0 && t.Span.Contains(use.Span) })
	if use.Span.IsZero() || use.Stmt.Kind == host.Opaque || use.Stmt.Partial && isExpanded {
		return true
	}
	for i, t := range tokens {
		if !tokens.Is(i+1, "(") || t.Span.Start >= use.Span.Start {
			continue
		}
		isMacro := t.Text == "assert" && !f.lang.IsFortran() || f.isMacro(use.Stmt, t)
		if isMacro && use.Span.Start < tokens[min(tokens.Skip(i+1), len(tokens))-1].Span.End {
			return true
		}
	}
	return false
}

func (c *Construct) isUnderConstexprTest(s *host.Stmt) bool {
	for ; s != nil && s.Span.Start > c.Region.Stmt.Span.Start; s = s.Parent {
		if s.Kind == host.If && slices.ContainsFunc(s.Body, func(branch *host.Stmt) bool { return strings.HasSuffix(branch.Keyword(), "constexpr") }) {
			return true
		}
	}
	return false
}

// mayCopyInVain reports whether a firstprivate clause could make a C++ object be copied in a build that does not use
// it. The copy may have effects, or not compile.
func (c *Construct) mayCopyInVain(v *sharing.Variable) bool {
	isObject := c.lang == source.CPP && v.Decl != nil && !isArithmetic(v.Decl.Type) && !v.Decl.Has(host.Pointer)
	return isObject && v.Attribute != sharing.Shared && c.mayAllBeDropped(v)
}
