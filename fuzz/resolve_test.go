package fuzz

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/source"
)

// laterStages is a build with a host and a device, and some values.
func laterStages(t tester) resolve.Options {
	o := resolve.Options{Build: resolve.Build{Vendor: "llvm"}, Values: map[string]*big.Int{"n": big.NewInt(3), "off": new(big.Int)}}
	for _, name := range []string{"x86_64", "sm_80"} {
		target, err := new(resolve.Catalog).Find(name)
		if err != nil {
			t.Fatal(err)
		}
		o.Targets = append(o.Targets, target)
	}
	return o
}

func answersOf(sites []*resolve.Site) (answers []string) {
	for _, s := range sites {
		answer := fmt.Sprint(s.Position, s.Target, s.Status, s.Context)
		for _, c := range s.Candidates {
			answer += fmt.Sprint(" ", c.When, c.Score)
		}
		answers = append(answers, answer)
	}
	return answers
}

// finished finishes a site, and checks that no variant comes back and that each answer can be explained.
func finished(t tester, s *resolve.Site, o resolve.Options) []*resolve.Site {
	later := s.Finish(o)
	for _, l := range later {
		for _, c := range l.Candidates {
			if !slices.ContainsFunc(s.Candidates, func(earlier resolve.Candidate) bool { return earlier.When == c.When }) {
				t.Errorf("%v: variant %d came back on %v", s.Position, c.When, l.Target)
			}
		}
		if l.Status == resolve.Resolved && len(l.Candidates) != 1 || len(l.Explain()) == 0 {
			t.Errorf("%v: %v with %d candidates and %d explanations", s.Position, l.Status, len(l.Candidates), len(l.Explain()))
		}
	}
	return later
}

// FuzzResolve checks that going by stages, through JSON, equals going at once.
func FuzzResolve(f *testing.F) {
	addCases(f, "../testdata/resolve/*.txtar")
	addCases(f, "../testdata/lint/compiler-*.txtar")
	f.Fuzz(func(t *testing.T, text []byte) {
		checkResolve(t, text, source.CPP)
		checkResolve(t, text, source.FortranFree)
	})
}

func checkResolve(t tester, text []byte, lang source.Lang) {
	o := laterStages(t)
	file, broken := parser.ParseFile("a", text, parser.Options{Lang: lang})
	var staged, saved []*resolve.Site
	for _, s := range resolve.File(file, resolve.Options{}) {
		var back resolve.Site
		data, err := json.Marshal(s)
		if err == nil {
			err = json.Unmarshal(data, &back)
		}
		if err != nil && broken == nil {
			t.Fatalf("%v\n%s", err, data)
		}
		staged, saved = append(staged, finished(t, s, o)...), append(saved, finished(t, &back, o)...)
	}
	direct := answersOf(resolve.File(file, o))
	// The text of a broken selector need not read back as it was.
	if !slices.Equal(direct, answersOf(staged)) || broken == nil && !slices.Equal(direct, answersOf(saved)) {
		t.Errorf("at once %q\nby stages %q\nsaved %q", direct, answersOf(staged), answersOf(saved))
	}
	for _, compiler := range []string{"gcc-16", "clang-22"} {
		if _, err := lint.Check(t.Context(), file, lint.Options{Compiler: compiler}); err != nil {
			t.Error(err)
		}
	}
}

// FuzzSavedSite checks that a site that can be read can be finished, and saved again.
func FuzzSavedSite(f *testing.F) {
	sample, err := os.ReadFile("../testdata/formats/sites-1.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(sample)) {
		f.Add([]byte(line))
	}
	o := laterStages(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		var s resolve.Site
		if s.UnmarshalJSON(data) != nil {
			return
		}
		for _, later := range append(finished(t, &s, o), &s) {
			if _, err := json.Marshal(later); err != nil {
				t.Error(err)
			}
		}
	})
}

// FuzzTargetFile checks that a target file gives a target that can be found, or a fault with its line.
func FuzzTargetFile(f *testing.F) {
	f.Add("format = 1\nname = 'lab'\nextends = 'gfx90a:xnack+'\nuid = 'GPU-1'\n[macros]\nLAB = 1\n")
	f.Add("kind = ['fpga']\narch = ['agilex']\nisa = []\nprocessor = 'sm_80'\ntest = 'defined(A)'\n")
	f.Fuzz(func(t *testing.T, text string) {
		catalog, err := resolve.NewCatalog(resolve.Folder{Name: "d", FS: fstest.MapFS{"t.toml": {Data: []byte(text)}}})
		if err != nil {
			var line int
			if _, scanErr := fmt.Sscanf(err.Error(), "d/t.toml:%d:", &line); scanErr != nil || line < 1 || line > strings.Count(text, "\n")+1 {
				t.Errorf("the fault has no line of the file: %v", err)
			}
			return
		}
		first := catalog.Targets()[0]
		if found, err := catalog.Find(first.Name); err != nil || found.Origin != "d/t.toml" || len(found.Kind) == 0 {
			t.Errorf("the target %q is found as %+v, %v", first.Name, found, err)
		}
	})
}
