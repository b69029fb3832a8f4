package cond_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/preprocessor/ifexpr"
)

func given(e *cond.Expr, macros cond.Macros) *cond.Expr {
	return (*cond.Expr)((*host.Cond)(e).Given(macros))
}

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
		if got := cond.String(ifexpr.FromString(text)); got != want {
			t.Errorf("%q prints as %q, want %q", text, got, want)
		}
	}
}

func TestFromPossible(t *testing.T) {
	const text = "defined(A) && !defined(B) && defined(B)"
	e := ifexpr.FromPossible(text)
	if !cond.Possible(e) || cond.String(e) != text || !cond.Implies(e, ifexpr.FromString("defined(A)")) {
		t.Errorf("read as %q, which is possible: %v", cond.String(e), cond.Possible(e))
	}
}

func TestSharedPartsCostLittle(t *testing.T) {
	e := cond.Defined("A", 0)
	for i := range 200 {
		e = cond.Or(cond.And(e, cond.Defined(fmt.Sprint("B", i), 0)), cond.And(cond.Not(e), cond.Defined(fmt.Sprint("C", i), 0)))
	}
	unknown := func(string) (string, bool, bool) { return "", false, false }
	if len(cond.String(e)) > 2000 || !cond.Possible(cond.Not(e)) || given(e, unknown) != e {
		t.Error(cond.String(e))
	}
}

// settings yields each way to set A and B to nothing, 0, 1 or 2.
func settings(yield func(cond.Macros) bool) {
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
		all, chains := []*cond.Expr{nil}, []*cond.Chain{{}}
		pick := func() *cond.Expr { return rapid.SampledFrom(all).Draw(t, "condition") }
		for range 12 {
			switch chain := rapid.SampledFrom(chains).Draw(t, "chain"); rapid.IntRange(0, 5).Draw(t, "step") {
			case 0:
				chains = append(chains, &cond.Chain{Outer: pick()})
			case 1:
				all = append(all, chain.Next(nil))
			case 2:
				all = append(all, cond.Or(pick(), pick()), cond.And(pick(), cond.Not(pick())))
			default:
				all = append(all, chain.Next(ifexpr.FromString(tests.Draw(t, "test"))))
			}
		}
		c, d := pick(), pick()
		for macros := range settings {
			inC, inD := given(c, macros) == nil, given(d, macros) == nil
			if inC && (!cond.Possible(c) || inD && cond.Excludes(c, d) || !inD && cond.Implies(c, d)) || inC != (given(ifexpr.FromString(cond.String(c)), macros) == nil) && len(cond.String(c)) < 100 {
				t.Fatalf("%s is misjudged against %s", cond.String(c), cond.String(d))
			}
		}
	})
}

func TestLongAndDeepCondition(t *testing.T) {
	if text := strings.Repeat("(", 200) + "0" + strings.Repeat(" && A", 10_000) + strings.Repeat(")", 200); ifexpr.FromString(text) != cond.False() {
		t.Error("it is not read to its depth")
	}
}

// A long chain weighs each arm against a summary of the earlier tests, which must find just the same dead arms.
func TestLongChainsHaveTheSameDeadArms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outer := ifexpr.FromString(rapid.SampledFrom([]string{"", "A != 7", "A < 20 || B"}).Draw(t, "outer"))
		forms := rapid.SliceOfN(rapid.SampledFrom([]string{"A == %d", "A < %d", "A > 2%d", "B == %d", "A == %d && C"}), 1, 3).Draw(t, "forms")
		chain, open := cond.Chain{Outer: outer}, outer
		for range 40 {
			text := fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), rapid.IntRange(0, 60).Draw(t, "number"))
			test := ifexpr.FromString(text)
			if isDead := chain.Next(test) == cond.False(); isDead != cond.Excludes(open, test) {
				t.Fatalf("the arm %s is dead: %v", text, isDead)
			}
			open = cond.And(open, cond.Not(test))
		}
	})
}
