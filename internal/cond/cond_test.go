package cond

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "",
		"1":                         "",
		"A && 0":                    "0",
		"!!defined A":               "defined(A)",
		"3 <= X and not (Y == 2)":   "X >= 3 && Y != 2",
		"(A || B) && !(C && !D)":    "(A || B) && !(C && !D)",
		"!(A+1 > B) && (A ? B : C)": "!(A + 1 > B) && (A ? B : C)",
		"!A == 1":                   "!A == 1",
	} {
		if got := String(FromString(text)); got != want {
			t.Errorf("%q prints as %q, want %q", text, got, want)
		}
	}
}

func TestFromPossible(t *testing.T) {
	const text = "defined(A) && !defined(B) && defined(B)"
	e := FromPossible(text)
	if !Possible(e) || String(e) != text || !Implies(e, FromString("defined(A)")) {
		t.Errorf("read as %q, which is possible: %v", String(e), Possible(e))
	}
}

func TestSharedPartsCostLittle(t *testing.T) {
	e := Defined("A", 0)
	for i := range 200 {
		e = Or(And(e, Defined(fmt.Sprint("B", i), 0)), And(Not(e), Defined(fmt.Sprint("C", i), 0)))
	}
	unknown := func(string) (string, bool, bool) { return "", false, false }
	if len(String(e)) > 2000 || !Possible(Not(e)) || Given(e, unknown) != e {
		t.Error(String(e))
	}
}

// settings yields each way to set A and B to nothing, 0, 1 or 2.
func settings(yield func(Macros) bool) {
	for n := range 16 {
		macros := func(name string) (string, bool, bool) {
			value := n>>(2*(name[0]-'A'))%4 - 1
			return fmt.Sprint(value), value >= 0, true
		}
		if !yield(macros) {
			return
		}
	}
}

// TestSolverIsSound compares the relations of random arms with their truth under every setting.
func TestSolverIsSound(t *testing.T) {
	tests := rapid.SampledFrom([]string{
		"A", "!B", "defined A", "!defined B", "A == 1", "A != 2", "B > 0", "B < 2", "A || B", "A && !B", "A + B == 2", "!(A + B == 2)",
	})
	rapid.Check(t, func(t *rapid.T) {
		all, chains := []*Expr{nil}, []*Chain{{}}
		pick := func() *Expr { return rapid.SampledFrom(all).Draw(t, "condition") }
		for range 12 {
			switch chain := rapid.SampledFrom(chains).Draw(t, "chain"); rapid.IntRange(0, 5).Draw(t, "step") {
			case 0:
				chains = append(chains, &Chain{Outer: pick()})
			case 1:
				all = append(all, chain.Next(nil))
			case 2:
				all = append(all, Or(pick(), pick()), And(pick(), Not(pick())))
			default:
				all = append(all, chain.Next(FromString(tests.Draw(t, "test"))))
			}
		}
		c, d := pick(), pick()
		for macros := range settings {
			inC, inD := Given(c, macros) == nil, Given(d, macros) == nil
			if inC && (!Possible(c) || inD && Excludes(c, d) || !inD && Implies(c, d)) || inC != (Given(FromString(String(c)), macros) == nil) && len(String(c)) < 100 {
				t.Fatalf("%s is misjudged against %s", String(c), String(d))
			}
		}
	})
}

func TestRivalsAtEveryDepth(t *testing.T) {
	descend := func(e *Expr) []*Expr {
		path := []*Expr{e}
		for i := range 40 {
			chain := Chain{Outer: path[i]}
			path = append(path, chain.Next(Opaque("x", i+int(depthOf(e)))))
		}
		return path
	}
	for _, outer := range descend(nil) {
		chain, other := Chain{Outer: outer}, Chain{Outer: outer}
		first, second, apart := descend(chain.Next(Defined("A", 0))), descend(chain.Next(nil)), descend(other.Next(Defined("B", 0)))
		for i, c := range first {
			for j := range second {
				if !Rivals(c, second[j]) || Rivals(c, apart[j]) || Rivals(c, first[j]) || within(c, first[j]) != (i >= j) {
					t.Fatalf("wrong at depths %d, %d and %d", depthOf(outer), i, j)
				}
			}
		}
	}
}
