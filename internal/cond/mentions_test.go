package cond

import "testing"

func TestSearch(t *testing.T) {
	var chain Chain
	first := chain.Next(FromString("defined A"))
	chain.Next(FromString("B == 1 || C + D > 2"))
	last := chain.Next(FromString("!E"))
	for name, want := range map[string]bool{"A": true, "B": true, "D": true, "E": true, "F": false} {
		s := NewSearch(func(other string) bool { return other == name })
		if inLast, inFirst := s.Finds(last), s.Finds(first); inLast != want || inFirst != (name == "A") {
			t.Errorf("%s: found in the last arm %v, in the first %v", name, inLast, inFirst)
		}
	}
}
