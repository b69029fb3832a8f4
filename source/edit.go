package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Edit replaces the text of a span. An empty span inserts, and an empty text deletes.
type Edit struct {
	Span Span
	Text string
}

// ErrOverlap is the cause of the error for two edits that change the same bytes.
var ErrOverlap = errors.New("edits overlap")

// Apply returns the file's own bytes with the edits made, in its encoding. Every other byte is untouched.
// Insertions at one place keep their order, and come before a replacement that starts there.
func (f *File) Apply(edits []Edit) ([]byte, error) {
	f, edits = f.orEmpty(), slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	content := f.Content()
	out := make([]byte, 0, len(content))
	var last Span
	for _, e := range edits {
		switch {
		case e.Span.Start < 0 || e.Span.End < e.Span.Start || int(e.Span.End) > len(f.text):
			return nil, fmt.Errorf("%s: an edit of bytes %d to %d lies outside the file's %d bytes",
				f.name, e.Span.Start, e.Span.End, len(f.text))
		case e.Span.Start < last.End:
			return nil, fmt.Errorf("%s: %w: the one here starts inside the one at %s",
				f.Position(e.Span.Start), ErrOverlap, f.Position(last.Start))
		}
		out = append(out, content[f.offset(last.End):f.offset(e.Span.Start)]...)
		if f.loneCR {
			e.Text = strings.ReplaceAll(e.Text, "\n", "\r")
		}
		if f.wide != nil {
			out = f.wide.appendEncoded(out, e.Text)
		} else {
			out = append(out, e.Text...)
		}
		last = e.Span
	}
	return append(out, content[f.offset(last.End):]...), nil
}
