package cond

import "testing"

func TestMaySettle(t *testing.T) {
	var chain Chain
	chain.Next(FromString("defined A"))
	chain.Next(FromString("B == 1 || C + D > 2"))
	last := chain.Next(FromString("!E"))
	for name, want := range map[string]bool{"A": true, "B": true, "D": true, "E": true, "F": false} {
		if got := MaySettle(last, func(known string) bool { return known == name }); got != want {
			t.Errorf("with %s known: got %v, want %v", name, got, want)
		}
	}
}
