package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// checkVersions reports the syntax that a version does not have yet, has no longer, or deprecates.
func (r *reader) checkVersions(d *ast.Directive, p *source.Pragma, std directives.Version) {
	first := len(r.diagnostics)
	var newer source.Span // of the last node that is too new, whose parts need no report of their own
	for _, f := range slices.Collect(d.Features()) {
		switch h := f.History; {
		case h.Added > std:
			if !newer.Contains(f.Span) || newer.IsZero() {
				r.report(source.Error, codes.NewerSyntax, f.Span, fmt.Sprintf("%s needs OpenMP %s", f.What, h.Added))
				newer = f.Node.Extent()
			}
		case h.Removed != 0 && h.Removed <= std:
			r.outdated(source.Error, codes.RemovedSyntax, f, fmt.Sprintf("%s was removed in OpenMP %s", f.What, h.Removed))
		case h.Deprecated != 0 && h.Deprecated <= std:
			r.outdated(source.Warning, codes.DeprecatedSyntax, f, fmt.Sprintf("%s is deprecated since OpenMP %s", f.What, h.Deprecated))
		}
	}
	r.vetFixes(r.diagnostics[first:], d, p)
}

func (r *reader) outdated(severity source.Severity, code string, f ast.Feature, message string) {
	advice, edits := r.modernize(f)
	r.report(severity, code, f.Span, message+"; "+advice)
	diagnostic := r.latest()
	if len(edits) > 0 {
		diagnostic.Fix = &source.Fix{Message: advice, Edits: edits, Safe: true}
	}
}

// freeWidth is the longest line of free form before Fortran 2023.
const freeWidth = 132

// vetFixes drops the fixes that touch a macro's text, a line break or a broken directive, and marks as unsafe
// those that could push Fortran past its last column.
func (r *reader) vetFixes(diagnostics source.Diagnostics, d *ast.Directive, p *source.Pragma) {
	growth := 0
	for i := range diagnostics {
		fix := diagnostics[i].Fix
		if fix == nil {
			continue
		}
		for _, e := range fix.Edits {
			growth += max(len(e.Text)-e.Span.Len(), 0)
			if d.Broken || p.FromMacro || touchesMacro(p.Macros, e.Span) || strings.ContainsAny(r.slice(e.Span), "\n\r") {
				diagnostics[i].Fix = nil
			}
		}
	}
	if !r.fortran {
		return
	}
	width := freeWidth
	if r.lang == source.FortranFixed {
		width = scan.FixedWidth
	}
	for _, diagnostic := range diagnostics {
		if fix := diagnostic.Fix; fix != nil {
			for _, e := range fix.Edits {
				fix.Safe = fix.Safe && (len(e.Text) == e.Span.Len() || r.lineFits(e.Span.Start, width-growth))
			}
		}
	}
}

// touchesMacro reports whether an edit of a span would change a macro's use or the text next to it.
func touchesMacro(macros []source.MacroUse, span source.Span) bool {
	return macroAt(macros, source.Span{Start: span.Start, End: span.Start}) != nil ||
		macroAt(macros, source.Span{Start: span.End, End: span.End}) != nil
}

// lineFits reports whether the line that holds a place is at most so long.
func (r *reader) lineFits(at source.Pos, width int) bool {
	from := source.Pos(max(int(at)-max(width, 0)-1, 0))
	before, after := r.slice(source.Span{Start: from, End: at}), r.slice(source.Span{Start: at, End: at + source.Pos(max(width, 0)) + 1})
	after, _, _ = strings.Cut(after, "\n")
	return len(before)-strings.LastIndexByte(before, '\n')-1+len(strings.TrimRight(after, "\r")) <= width
}

// slice returns the text of a span, cut to the text's bounds.
func (r *reader) slice(s source.Span) string {
	end := min(max(int(s.End), 0), len(r.text))
	return r.text[min(max(int(s.Start), 0), end):end]
}
