package rewrite

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// Edit is one change to a file. It does nothing, and is not checked, until it is given to [Apply] or
// [TextEdits]. The zero Edit changes nothing.
type Edit struct {
	plan func(*planner) error
}

// Apply returns the bytes of the file with the edits made, in the file's own encoding. If any edit cannot be
// made, none is, and the error names each. Its cause is [source.ErrOverlap] for two edits of the same text, and
// [ErrMacro] for an edit of what a macro makes.
func Apply(f *ast.File, edits []Edit) ([]byte, error) {
	changes, err := TextEdits(f, edits)
	if err != nil {
		return nil, err
	}
	return f.Source.Apply(changes)
}

// TextEdits is like [Apply], but returns the changes to the text in order, as a [source.Fix] holds them.
func TextEdits(f *ast.File, edits []Edit) ([]source.Edit, error) {
	p := planner{editor: newEditor(f, 0), byPlace: map[source.Span]*directiveEdits{}, braced: map[*host.Stmt]bool{}}
	var errs []error
	for _, edit := range edits {
		if edit.plan != nil {
			errs = append(errs, edit.plan(&p))
		}
	}
	for _, d := range p.directives {
		errs = append(errs, p.planClauses(d))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return p.finish()
}

// planner gathers the changes of one call.
type planner struct {
	*editor
	changes    []change
	directives []*directiveEdits
	byPlace    map[source.Span]*directiveEdits
	braced     map[*host.Stmt]bool
}

// change is a text edit, with what orders it among others at the same place.
type change struct {
	source.Edit
	side   side
	around source.Span // the statements that an opening or a closing encloses
	order  int
}

type side int8

const (
	closing side = iota - 1
	between
	opening
)

func (p *planner) add(edits ...source.Edit) {
	for _, edit := range edits {
		p.changes = append(p.changes, change{Edit: edit})
	}
}

// enclose adds text before and after some statements. Earlier calls for the same ones are further out.
func (p *planner) enclose(around source.Span, before, after source.Edit) {
	n := len(p.changes)
	p.changes = append(p.changes, change{before, opening, around, n}, change{after, closing, around, -n})
}

func (p *planner) finish() ([]source.Edit, error) {
	slices.SortStableFunc(p.changes, func(a, b change) int {
		return cmp.Or(bySpan(a.Edit, b.Edit), cmp.Compare(a.side, b.side), cmp.Compare(b.around.Start, a.around.Start),
			cmp.Compare(b.around.End, a.around.End), cmp.Compare(a.order, b.order))
	})
	var edits []source.Edit
	var open []source.Span
	var last source.Span
	for _, c := range p.changes {
		if n := len(edits); n > 0 && p.sharesBreak(edits[n-1], c.Edit) {
			c.Edit, edits = joinBreaks(edits[n-1], c.Edit), edits[:n-1]
		} else if c.Span.Start < last.End {
			return nil, p.overlap(c.Span, last)
		}
		if last = c.Span; c.side == opening {
			for len(open) > 0 && open[len(open)-1].End <= c.around.Start {
				open = open[:len(open)-1]
			}
			if len(open) > 0 && !open[len(open)-1].Contains(c.around) {
				return nil, p.overlap(c.around, open[len(open)-1])
			}
			open = append(open, c.around)
		}
		if c.Span.Len() > 0 || c.Text != "" {
			edits = append(edits, c.Edit)
		}
	}
	return edits, nil
}

func (e *editor) overlap(this, other source.Span) error {
	return e.errorf(this.Start, "%w: this text is also changed by the edit at %s", source.ErrOverlap, e.file.Source.Position(other.Start))
}

// own checks that a statement belongs to the file.
func (e *editor) own(s *host.Stmt) error {
	if s == nil || s.Scope == nil || s.Scope.File != e.file.Host {
		return errors.New(e.file.Source.Name() + ": an edit names a place that is not in this file")
	}
	return nil
}

// onDirective returns an edit of the directive of a region.
func onDirective(r *ast.Region, plan func(*planner, *directiveEdits) error) Edit {
	return Edit{func(p *planner) error {
		d, err := p.directive(r)
		if err != nil {
			return err
		}
		return plan(p, d)
	}}
}

// directive returns the edits so far of a region's directive.
func (p *planner) directive(r *ast.Region) (*directiveEdits, error) {
	if r == nil {
		return nil, p.own(nil)
	}
	if err := p.own(r.Stmt); err != nil {
		return nil, err
	}
	d := p.byPlace[r.Stmt.Span]
	if d == nil {
		l, err := p.layout(r)
		if err != nil {
			return nil, err
		}
		d = &directiveEdits{layout: l, region: r}
		p.byPlace[r.Stmt.Span], p.directives = d, append(p.directives, d)
	}
	if d.region != r {
		return nil, p.errorf(r.Stmt.Span.Start, "%w: two #if readings of this directive are edited, and they share its text", source.ErrOverlap)
	}
	return d, nil
}
