// Package side lets this module's builders fill in a part of a public type that its users cannot reach.
//
// The public type embeds a [Slot] under an unexported alias. That adds no exported field or method, and only
// this package, which no other module can import, opens it.
package side

// Slot holds the hidden part.
type Slot[T any] struct{ value T }

func (s *Slot[T]) slot() *T { return &s.value }

// Holder is a type that embeds a slot.
type Holder[T any] interface{ slot() *T }

// Of returns the content of the slot that holder embeds, to be filled.
func Of[T any](holder Holder[T]) *T { return holder.slot() }

// In is like [Of] for the package that embeds the slot, and so can name it.
func In[T any](s *Slot[T]) *T { return &s.value }
