package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/resolve"
)

// worked holds cases on which compilers are known to slip, with the specification's answer for an x86-64 host. t
// is a variable that holds true, and f one that holds false. The winner counts from 1, and 0 is the fallback.
var worked = []struct {
	name, around, selectors string
	meta, call              int
	scores                  string
}{
	{"a tie", "", "V; cond(1)", 1, 2, "1 1"},
	{"explicit scores", "", "V3; cond(score(5): 1)", 2, 2, "4 6"},
	{"a true variable", "", "cond(t)", 1, 1, "1"},
	{"a false variable is passed over", "", "cond(f); cond(t)", 2, 2, "1 1"},
	{"dynamic selectors are sorted", "", "cond(t), V1; cond(t), V5", 2, 2, "2 6"},
	{"a static selector above a dynamic one", "", "cond(t); device={kind(host)}", 2, 2, "1 2"},
	{"a dynamic selector above a static one", "", "V; cond(t), device={kind(cpu)}", 2, 2, "1 2"},
	{"a subset", "", "V; V, cond(1)", 2, 2, "0 1"},
	{"a score keeps it from being a subset", "", "V100; V, cond(1)", 1, 1, "101 1"},
	{"a subset of constructs", "parallel for, parallel", "construct={parallel}; construct={parallel, for}", 2, 2, "0 4"},
	{"a false superset still zeroes", "", "device={arch(x86_64)}; device={arch(x86_64)}, cond(f); device={kind(cpu)}", 3, 3, "0 3 2"},
	{"a trait counts once", "", "device={kind(host, cpu)}; device={arch(x86_64)}", 2, 2, "2 3"},
	{"kind weighs by the context's length", "parallel, parallel", "V2; device={kind(cpu)}", 2, 2, "3 5"},
	{"kind is above all constructs", "parallel for", "construct={parallel, for}; device={kind(cpu)}", 2, 2, "4 5"},
	{"the innermost occurrence", "parallel for, parallel", "construct={for}; construct={parallel}", 2, 2, "3 5"},
	{"the innermost of three", "parallel, parallel, parallel", "V3; construct={parallel}", 2, 2, "4 5"},
	{"distribute takes a position", "teams distribute parallel for", "V3; construct={parallel}", 2, 2, "4 5"},
	{"task takes a position", "parallel, task", "V3; device={kind(cpu)}", 2, 2, "4 5"},
	{"target hides what is outside", "parallel, target", "construct={parallel}", 0, 0, "-"},
	{"target itself", "target", "construct={target}", 1, 1, "2"},
	{"loop is not for", "parallel loop", "construct={for}", 0, 0, "-"},
	{"kind(any) adds nothing", "", "V; device={kind(any)}", 1, 1, "1 0"},
	{"match_any", "", "device={arch(x86_64, nvptx64)}, implementation={extension(match_any)}", 1, 1, "3"},
	{"an unknown kind", "", "device={kind(bogus)}, V", 0, 0, "-"},
	{"properties must all hold", "", "device={arch(x86_64, nvptx64)}", 0, 0, "-"},
	{"device -1 is the host", "", "target_device={device_num(-1), kind(host)}", 1, 1, "2"},
}

func spelled(selectors string, fortran bool) []string {
	pairs := []string{"V", "implementation={vendor(gnu)}"}
	for _, score := range []string{"1", "100", "2", "3", "5"} {
		pairs = append([]string{"V" + score, "implementation={vendor(score(" + score + "): gnu)}"}, pairs...)
	}
	for _, e := range []string{"1", "t", "f", "score(5): 1"} {
		written := e
		if fortran {
			written = strings.Replace(e, "1", ".true.", 1)
		}
		pairs = append(pairs, "cond("+e+")", "user={condition("+written+")}")
	}
	if fortran {
		pairs = append(pairs, "for}", "do}")
	}
	return strings.Split(strings.NewReplacer(pairs...).Replace(selectors), "; ")
}

// nested puts a statement inside constructs.
func nested(around, statement string, fortran bool) string {
	for i, d := range slices.Backward(strings.Split(around, ", ")) {
		isLoop := strings.HasSuffix(d, "for") || strings.HasSuffix(d, "loop")
		switch d = strings.Replace(d, "for", map[bool]string{true: "do", false: "for"}[fortran], 1); {
		case d == "":
		case fortran && isLoop:
			statement = fmt.Sprintf("!$omp %s\ndo i%d = 1, 2\n%send do\n", d, i, statement)
		case fortran:
			statement = fmt.Sprintf("!$omp %s\n%s!$omp end %[1]s\n", d, statement)
		case isLoop:
			statement = fmt.Sprintf("#pragma omp %s\nfor (int i = 0; i < 2; i++) {\n%s}\n", d, statement)
		default:
			statement = fmt.Sprintf("#pragma omp %s\n{\n%s}\n", d, statement)
		}
	}
	return statement
}

func TestWorkedCases(t *testing.T) {
	for _, c := range worked {
		whens := func(fortran bool) string {
			return "metadirective when(" + strings.Join(spelled(c.selectors, fortran), ": flush) when(") + ": flush) otherwise(taskyield)\n"
		}
		var variants string
		for i, s := range spelled(c.selectors, false) {
			variants += fmt.Sprintf("#pragma omp declare variant(v%d) match(%s)\n", i, s)
		}
		for name, form := range map[string]struct {
			text string
			want int
		}{
			"meta.c":   {"int t, f;\nvoid g(void) {\n" + nested(c.around, "#pragma omp "+whens(false), false) + "}\n", c.meta},
			"call.c":   {"int t, f;\n" + variants + "void base(void);\nvoid g(void) {\n" + nested(c.around, "base();\n", false) + "}\n", c.call},
			"meta.f90": {"subroutine g(t, f)\nlogical t, f\n" + nested(c.around, "!$omp "+whens(true), true) + "end\n", c.meta},
		} {
			sites := resolve.File(parse(t, name, form.text), options(t, "x86_64 vendor=gnu t=1 f=0"))
			if len(sites) != 1 || sites[0].Status != resolve.Resolved || sites[0].Candidates[0].When != form.want {
				t.Errorf("%s, %s: got %swant %d", c.name, name, summary(sites), form.want)
			} else if got := scoresOf(sites[0]); got != c.scores {
				t.Errorf("%s, %s: the scores are %s, want %s", c.name, name, got, c.scores)
			}
		}
	}
}

// scoresOf reads the final scores from a site's explanation.
func scoresOf(s *resolve.Site) string {
	var scores []string
	all := s.Explain()
	for _, e := range all[:len(all)-1] {
		words := strings.Fields("- " + e.Score)
		if scores = append(scores, words[len(words)-1]); strings.Contains(e.Score, "but 0") {
			scores[len(scores)-1] = "0"
		}
	}
	return strings.Join(scores, " ")
}
