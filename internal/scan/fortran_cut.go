package scan

import "github.com/ompfront/ompfront/source"

// Cut splits a token after n bytes of its Text. text is the file's text, which gives the place of the cut
// where blanks or a continuation lie inside the token.
func Cut(text string, t source.Token, n int) (head, tail source.Token) {
	head, tail = t, t
	head.Text, tail.Text = t.Text[:n], t.Text[n:]
	tail.Flags &^= source.Spaced
	if t.Flags&source.FromMacro == 0 {
		head.Span.End = min(t.Span.Start+source.Pos(n), t.Span.End)
		tail.Span.Start = head.Span.End
	}
	return head, tail
}
