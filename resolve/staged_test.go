package resolve_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ompfront/ompfront/resolve"
)

func finish(sites []*resolve.Site, o resolve.Options) (later []*resolve.Site) {
	for _, s := range sites {
		later = append(later, s.Finish(o)...)
	}
	return later
}

// trip saves the sites and reads them back.
func trip(t testing.TB, sites []*resolve.Site) (back []*resolve.Site) {
	t.Helper()
	data, err := json.Marshal(sites)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	return back
}

var programs = flag.Int("programs", 60, "how many random programs TestStagedEqualsDirect tries")

type generator struct{ *rand.Rand }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) selector() string {
	score := func() string { return g.one("", "", "", "score(2): ", "score(5): ", "score(RANK): ") }
	var sets []string
	for len(sets) == 0 {
		for _, set := range []string{
			"construct={" + g.one("parallel", "target", "teams", "target, parallel", "teams, parallel", "dispatch") + "}",
			"device={" + g.one("kind(host)", "kind(nohost)", "kind(gpu)", "kind(any)", "arch(nvptx)", "kind(gpu), isa(sm_80)", "arch(x86_64)") + "}",
			"implementation={" + g.one("vendor("+score()+"gnu)", "vendor("+score()+"llvm)", "requires(self_maps)", "extension(match_any)", "extension(match_none)") + "}",
			"user={condition(" + score() + g.one("a", "b", "!a", "a && b", "1", "0", "K > 1", "a > K", "FLAG") + ")}",
			"target_device={" + g.one("kind(gpu)", "device_num(a), kind(host)", "device_num(-1), arch(x86_64)") + "}",
		} {
			if g.IntN(10) < 3 {
				sets = append(sets, set)
			}
		}
	}
	return strings.Join(sets, ", ")
}

func (g generator) statement(depth int) string {
	if depth == 0 {
		return g.one("", "#pragma omp dispatch "+g.one("", "nocontext(a)", "novariants(b)", "nocontext(b) novariants(FLAG)")+"\n") + "base(a);\n"
	}
	text := "#pragma omp " + g.one("parallel", "target", "task", "target teams")
	if g.IntN(3) > 0 {
		text = "#pragma omp metadirective"
		for range 1 + g.IntN(4) {
			text += " when(" + g.selector() + ": " + g.one("parallel", "target", "teams", "nothing", "") + ")"
		}
		text += g.one("", " otherwise(parallel)")
	}
	return text + "\n{\n" + g.statement(depth-1) + "}\n"
}

func (g generator) program() string {
	text := "enum { K = 2 };\nint a, b;\n"
	for i := range g.IntN(4) {
		text += fmt.Sprintf("#pragma omp declare variant(v%d) match(%s)\n", i, g.selector())
	}
	return text + "void base(int b);\nvoid f(void) {\n" + g.statement(g.IntN(4)) + "}\n" + g.one("", "#pragma omp declare target enter(f)\n")
}

// TestStagedEqualsDirect tells a site the facts one by one, in any order.
func TestStagedEqualsDirect(t *testing.T) {
	for seed := range uint64(*programs) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		text := g.program()
		f, early := parse(t, "a.c", text), g.one("", "offloaded", "requires=self_maps")
		build := g.one("x86_64", "x86_64 sm_80", "sm_80 aarch64 gfx90a")
		steps := []string{build, "vendor=" + g.one("gnu", "llvm")}
		for _, name := range []string{"a", "b", "FLAG", "RANK"} {
			steps = append(steps, name+"="+g.one("0", "1", "3"))
		}
		g.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		steps = append(steps, build+" device="+g.one("sm_86", "sm_70"))

		staged, told := resolve.File(f, options(t, early)), early
		saved := staged
		for i, step := range steps {
			o := options(t, step)
			if told += " " + step; i == len(steps)-1 {
				told = strings.Replace(told, build, "", 1)
			}
			for _, before := range staged {
				for _, after := range before.Finish(o) {
					checkNarrows(t, before, after, text+told)
				}
			}
			staged, saved = finish(staged, o), finish(trip(t, saved), o)
			direct := summary(resolve.File(f, options(t, told)))
			if diff := cmp.Diff(direct, summary(staged)) + cmp.Diff(direct, summary(saved)); diff != "" {
				t.Fatalf("seed %d, told %s (-direct +staged):\n%s\n%s", seed, told, diff, text)
			}
		}
		for _, s := range staged {
			if s.Status != resolve.Resolved || len(s.Candidates) != 1 {
				t.Fatalf("seed %d: all is known, but got %s\n%s", seed, summary([]*resolve.Site{s}), text+told)
			}
		}
	}
}

// checkNarrows fails if more knowledge brought a variant back, or made a site less sure.
func checkNarrows(t *testing.T, before, after *resolve.Site, input string) {
	t.Helper()
	revived := func(c resolve.Candidate) bool {
		return !slices.ContainsFunc(before.Candidates, func(earlier resolve.Candidate) bool { return earlier.When == c.When })
	}
	if slices.ContainsFunc(after.Candidates, revived) || after.Status < before.Status || len(after.Candidates) == 0 {
		t.Fatalf("%sbecame\n%s\n%s", summary([]*resolve.Site{before}), summary([]*resolve.Site{after}), input)
	}
}

func TestBadSavedSites(t *testing.T) {
	for text, want := range map[string]string{
		`{"file":"a.c"}`:          `no "format" number`,
		`[1]`:                     `no "format" number`,
		`{"format":2,"reach":{}}`: "saved in format 2",
		`{"format":1,"line":"x"}`: `"line" cannot be a JSON string`,
		`{"format":1}`:            `no "language"`,
		`{"format":1,"language":"c","reach":"moon"}`:                             `found the reach "moon"`,
		`{"format":1,"language":"c","reach":"host","constructs":[{"name":"x"}]}`: "unknown construct",
	} {
		if err := json.Unmarshal([]byte(text), new(resolve.Site)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
