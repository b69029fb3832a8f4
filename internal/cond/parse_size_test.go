package cond

import (
	"strings"
	"testing"
)

func TestLongAndDeepConditionIsOpaque(t *testing.T) {
	nested := func(terms int) *Expr {
		return FromString(strings.Repeat("(", 200) + "0" + strings.Repeat(" && A", terms) + strings.Repeat(")", 200))
	}
	if nested(1000) != False() {
		t.Error("a short condition is not read to its depth")
	}
	if nested(20_000) == False() {
		t.Error("a long condition is read again at each level")
	}
}
