package source

// Pos is an offset in bytes from the start of a [File]'s text.
type Pos int32

// Span is the half-open range of bytes from Start to End. A node built in Go has the zero Span.
type Span struct {
	Start, End Pos
}

// IsZero reports whether the span is absent.
func (s Span) IsZero() bool { return s == Span{} }

// Len returns the number of bytes in the span.
func (s Span) Len() int { return int(s.End - s.Start) }

// Contains reports whether t lies wholly within s.
func (s Span) Contains(t Span) bool { return s.Start <= t.Start && t.End <= s.End }

// Union returns the smallest span that holds both s and t. An absent span adds nothing.
func (s Span) Union(t Span) Span {
	switch {
	case s.IsZero():
		return t
	case t.IsZero():
		return s
	}
	return Span{min(s.Start, t.Start), max(s.End, t.End)}
}
