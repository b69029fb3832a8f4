package resolve_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
)

func parse(t testing.TB, name, text string) *ast.File {
	t.Helper()
	f, err := parser.ParseFile(name, []byte(text), parser.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

func target(t testing.TB, name string) *resolve.Target {
	t.Helper()
	found, err := new(resolve.Catalog).Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// options reads words such as "sm_80", "vendor=gnu", "requires=self_maps", "offloaded", "device=sm_86" and "n=1".
func options(t testing.TB, words string) (o resolve.Options) {
	t.Helper()
	o.Values = map[string]*big.Int{}
	for word := range strings.FieldsSeq(words) {
		switch name, value, isPair := strings.Cut(word, "="); {
		case word == "offloaded":
			o.TargetTrait = resolve.TargetTraitOffloaded
		case !isPair:
			o.Targets = append(o.Targets, target(t, word))
		case name == "vendor":
			o.Vendor = value
		case name == "requires":
			o.Requires = append(o.Requires, value)
		case name == "device":
			o.Launch, _ = o.Build.Launch(target(t, value), resolve.OffloadDefault)
		default:
			o.Values[name], _ = new(big.Int).SetString(value, 10)
		}
	}
	return o
}

// summary gives a line for each site: "line target [context] {outer choices} #if: candidates (needs)".
func summary(sites []*resolve.Site) string {
	var out strings.Builder
	for _, s := range sites {
		fmt.Fprint(&out, s.Position.Line)
		if s.Target != nil {
			fmt.Fprint(&out, " ", s.Target)
		}
		if len(s.Context) > 0 {
			fmt.Fprint(&out, " ", s.Context)
		}
		for _, c := range s.Outer {
			fmt.Fprintf(&out, " {%s}", c)
		}
		if s.Cond != nil {
			fmt.Fprint(&out, " #if ", s.Cond)
		}
		for i, c := range s.Candidates {
			fmt.Fprint(&out, []string{": ", "; "}[min(i, 1)])
			if guard := c.Guard + c.TargetDevice; guard != "" {
				fmt.Fprintf(&out, "%s ? ", guard)
			}
			if fmt.Fprint(&out, c); c.Function == s.Callee && s.Callee != "" && c.When > 0 {
				fmt.Fprint(&out, "@", c.Line)
			}
		}
		if s.Status == resolve.Deferred {
			fmt.Fprintf(&out, " (%s)", strings.Join(s.Needs, " "))
		}
		fmt.Fprintln(&out, strings.Repeat("!", len(s.Notes)))
	}
	return out.String()
}
