package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/resolve"
)

// armsOf groups the targets by what the metadirective becomes on them. The host's arm is the last.
func (w *lowerer) armsOf(r *ast.Region, answers []*resolve.Site) ([]arm, error) {
	var arms []arm
	byKey, first := map[string]int{}, map[*resolve.Target]*resolve.Site{}
	for _, s := range answers {
		branches, err := w.branchesOf(s)
		if err != nil {
			return nil, err
		}
		var key strings.Builder
		for _, b := range branches {
			key.WriteString(b.key())
		}
		i, known := byKey[key.String()]
		if !known {
			i, byKey[key.String()], arms = len(arms), len(arms), append(arms, arm{branches: branches})
		}
		switch other := first[s.Target]; {
		case other == nil:
			first[s.Target], arms[i].targets = s, append(arms[i].targets, s.Target)
		case !slices.Contains(arms[i].targets, s.Target):
			return nil, disagreement(other, s)
		}
		for j, b := range branches {
			if own := &arms[i].branches[j]; !slices.Contains(own.whens, b.whens[0]) {
				own.whens = append(own.whens, b.whens[0])
			}
		}
	}
	hostArm := armFor(arms, w.build.Host())
	last := *hostArm
	arms = append(slices.DeleteFunc(arms, func(a arm) bool { return a.targets[0] == last.targets[0] }), last)
	return arms, w.checkArms(r, arms)
}

// disagreement says why one target has two answers.
func disagreement(a, b *resolve.Site) error {
	for i, c := range a.Outer {
		if i < len(b.Outer) && c.Region == b.Outer[i].Region && c.When != b.Outer[i].When {
			return &refusal{code: codes.StillDeferred, why: fmt.Sprintf("its choice depends on that of the one on line %d", c.Position.Line)}
		}
	}
	if a.Cond.String() != b.Cond.String() {
		return refuse(a.Span, "its choice depends on `#if %s`; settle that with -D or -U", cmp.Or(a.Cond.String(), b.Cond.String()))
	}
	return refuse(a.Span, "the compiler makes several versions of its function, and they choose differently")
}

// checkArms checks that #if lines can tell the arms' targets apart.
func (w *lowerer) checkArms(r *ast.Region, arms []arm) error {
	if len(arms) == 1 {
		return nil
	}
	last := arms[len(arms)-1].targets
	differ := fmt.Sprintf("it differs between %s and %s, which takes #if lines", arms[0].targets[0], cmp.Or(last[0].String(), "the host"))
	switch {
	case w.build.Vendor == "gnu":
		return refuse(r.Stmt.Span, "%s, and GCC preprocesses only for the host", differ)
	case !r.Stmt.Pragma.Preprocessed:
		return refuse(r.Stmt.Span, "%s, and this Fortran file is not preprocessed", differ)
	}
	for i, a := range arms[:len(arms)-1] {
		for _, t := range a.targets {
			for _, later := range arms[i+1:] {
				if j := slices.IndexFunc(later.targets, func(u *resolve.Target) bool { return !tellsApart(t, u) }); j >= 0 {
					return refuse(r.Stmt.Span, "it differs between %s and %s, and no predefined macro tells them apart", t, later.targets[j])
				}
			}
		}
	}
	return nil
}

// tellsApart reports whether the test of t fails where u is compiled for.
func tellsApart(t, u *resolve.Target) bool {
	if t == nil || t.Test == "" || u == nil {
		return t != nil && t.Test != ""
	}
	if len(t.Macros) == 0 {
		return t.Test != u.Test
	}
	for name, value := range t.Macros {
		if other, defined := u.Macros[name]; (!defined || other != value) && strings.Contains(t.Test, name) {
			return true
		}
	}
	return false
}

// hashLine returns the line that opens an arm of an #if chain.
func (a arm) hashLine(index, count int) string {
	if index == count-1 {
		return "#else"
	}
	var tests []string
	for _, t := range a.targets {
		if len(a.targets) > 1 && strings.Contains(t.Test, " ") {
			tests = append(tests, "("+t.Test+")")
		} else {
			tests = append(tests, t.Test)
		}
	}
	return []string{"#elif ", "#if "}[btoi(index == 0)] + strings.Join(tests, " || ")
}

// chainOfArms returns the lines of each arm in an #if chain, or just once if they are all the same.
func chainOfArms(arms []arm, linesOf func(*arm) []string) []string {
	var chain, first []string
	same := true
	for i := range arms {
		lines := linesOf(&arms[i])
		if i == 0 {
			first = lines
		}
		if same = same && slices.Equal(lines, first); len(lines) > 0 || i+1 < len(arms) {
			chain = append(append(chain, arms[i].hashLine(i, len(arms))), lines...)
		}
	}
	if same {
		return first
	}
	return append(chain, "#endif")
}
