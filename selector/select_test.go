package selector_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/selector"
)

func optionsOf(t testing.TB, selectors ...string) []selector.Alternative {
	t.Helper()
	d, err := parser.ParseDirective("metadirective when("+strings.Join(selectors, ": barrier) when(")+": barrier)", parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return selector.Alternatives(d)
}

func within(kinds ...directives.Kind) (list []selector.Construct) {
	for _, k := range kinds {
		list = append(list, selector.Construct{Kind: k})
	}
	return list
}

var (
	cpu = &selector.Device{Kind: []string{"host", "cpu"}, Arch: []string{"x86_64"}, ISA: []string{"sse2"}}
	gpu = &selector.Device{Kind: []string{"nohost", "gpu"}, Arch: []string{"nvptx"}, ISA: []string{"sm_80"}, UID: "GPU-1"}
)

func TestMatch(t *testing.T) {
	const yes, no, open = selector.Yes, selector.No, selector.Unknown
	simd := func(text string) []selector.Construct {
		d, _ := parser.ParseDirective("declare simd "+text, parser.Options{})
		return []selector.Construct{selector.SIMD(d.Clauses, nil)}
	}
	type context = selector.Context
	machine := context{Host: cpu, Devices: []*selector.Device{gpu}}
	for _, c := range []struct {
		selector        string
		context         context
		static, dynamic selector.Truth
		score           int64
	}{
		{"construct={parallel}", context{}, no, yes, 1},
		{"construct={teams, for}", context{Constructs: within(directives.Teams, directives.Parallel, directives.For)}, yes, yes, 6},
		{"construct={for, parallel}", context{Constructs: within(directives.Parallel, directives.For)}, no, yes, 2},
		{"device={kind(gpu), arch(nvptx), isa(sm_80)}", context{Device: gpu, Constructs: within(directives.Target)}, yes, yes, 15},
		{`device={arch("x86_64")}`, context{Device: cpu}, yes, yes, 3},
		{"device={kind(gpu)}", context{}, open, yes, 2},
		{"device={arch(MY_ARCH)}", context{Device: cpu}, open, yes, 3},
		{"device={kind(CPU)}", context{Device: cpu}, no, yes, 2},
		{"user={condition(sizeof(T) > 4)}", context{}, open, yes, 1},
		{"device={kind(any)}", context{}, yes, yes, 1},
		{"device={kind(host, nohost)}", context{}, no, yes, 2},
		{"device={kind(host, nohost)}", context{AnyDevice: true}, open, yes, 2},
		{"implementation={vendor(gnu, llvm)}", context{}, no, yes, 1},
		{"implementation={vendor(score(7): gnu)}", context{}, open, yes, 8},
		{"implementation={requires(unified_address)}", context{Requires: []string{"unified_address"}}, yes, yes, 1},
		{"implementation={requires(unified_address)}", context{Requires: []string{"unified_shared_memory"}}, no, yes, 1},
		{"implementation={unified_address}", context{MoreRequires: true}, open, yes, 1},
		{"implementation={atomic_default_mem_order(relaxed)}", context{}, yes, yes, 1},
		{"implementation={atomic_default_mem_order(relaxed)}", context{Requires: []string{"atomic_default_mem_order(seq_cst)"}}, no, yes, 1},
		{"implementation={requires(atomic_default_mem_order(seq_cst))}", context{Requires: []string{"atomic_default_mem_order(seq_cst)"}}, yes, yes, 1},
		{"implementation={ompx_thing(a)}", context{}, no, yes, 1},
		{"implementation={extension(other)}", context{}, no, yes, 1},
		{"device={arch(x86_64, nvptx)}, implementation={extension(match_any)}", context{Device: gpu}, yes, yes, 3},
		{"device={arch(amdgcn, nvptx)}, implementation={extension(match_any)}", context{Device: cpu}, no, yes, 3},
		{"device={arch(amdgcn, nvptx)}, implementation={extension(match_none)}", context{Device: cpu}, yes, yes, 3},
		{"device={arch(amdgcn, nvptx)}, implementation={extension(match_none)}", context{}, open, yes, 3},
		{"user={condition(2 > 1)}", context{}, yes, yes, 1},
		{"user={condition(n > 1)}", context{}, yes, open, 1},
		{"user={condition(BIG)}", context{}, open, yes, 1},
		{"target_device={kind(gpu)}", context{Host: cpu}, yes, open, 2},
		{`target_device={kind(gpu), uid("GPU-1")}`, machine, yes, yes, 2},
		{`target_device={uid("GPU-2")}`, machine, yes, no, 1},
		{"target_device={kind(host)}", context{Host: cpu, Devices: []*selector.Device{}}, yes, yes, 2},
		{"target_device={device_num(1), kind(host)}", machine, yes, yes, 2},
		{"target_device={device_num(2)}", machine, yes, no, 1},
		{"target_device={device_num(omp_invalid_device)}", context{}, yes, no, 1},
		{"construct={simd(simdlen(4))}", context{Constructs: simd("simdlen(8)")}, yes, yes, 2},
		{"construct={simd(simdlen(8))}", context{Constructs: simd("simdlen(4)")}, no, yes, 1},
		{"construct={simd(simdlen(4))}", context{Constructs: simd("")}, open, yes, 2},
		{"construct={simd(inbranch)}", context{Constructs: simd("notinbranch")}, no, yes, 1},
		{"construct={simd(aligned(p: 64))}", context{Constructs: simd("aligned(p: 32)")}, yes, yes, 2},
		{"construct={simd(aligned(p: 16))}", context{Constructs: simd("aligned(p: 32)")}, no, yes, 1},
		{"construct={simd(uniform(p), linear(i: 2))}", context{Constructs: simd("linear(i: step(2)) uniform(p)")}, yes, yes, 2},
	} {
		m := c.context.Match(optionsOf(t, c.selector)[0].Selector)
		if m.Static != c.static || m.Dynamic != c.dynamic || m.Score.Int64() != c.score {
			t.Errorf("%s in %+v: static %v, dynamic %v, score %v; want %v, %v, %v", c.selector, c.context, m.Static, m.Dynamic, m.Score, c.static, c.dynamic, c.score)
		}
	}
}

func describe(s selector.Selection) string {
	text := s.Status.String()
	for _, v := range s.Live {
		text += fmt.Sprint(" ", v.Index+1)
	}
	if s.Fallback {
		text += " 0"
	}
	if s.Needs != nil {
		text += fmt.Sprint(" ", s.Needs)
	}
	return text
}

func TestSelectWithLittleKnown(t *testing.T) {
	for _, c := range []struct{ selectors, want string }{
		{"device={kind(gpu)}; user={condition(score(9): 1)}", "resolved 2"},
		{"device={kind(gpu)}; device={arch(nvptx)}", "deferred 2 1 0 [arch kind]"},
		{"device={kind(gpu)}; device={kind(gpu)}", "deferred 1 0 [kind]"},
		{"device={kind(host)}; device={kind(nohost)}; user={condition(n)}", "deferred 1 2 [kind]"},
		{"device={kind(gpu)}; device={kind(gpu)}, user={condition(1)}", "deferred 2 0 [kind]"},
		// Either the first wins, or the superset that zeroes it does.
		{"user={condition(score(5): 1)}; user={condition(score(5): 1)}, device={kind(gpu)}; user={condition(score(2): 1)}", "deferred 2 1 [kind]"},
		// A superset that fails at run time still zeroes, so the third may win.
		{"implementation={vendor(score(5): gnu)}; implementation={vendor(score(5): gnu)}, user={condition(n)}; user={condition(1)}", "deferred 2 3 [vendor]"},
		{"user={condition(a)}; user={condition(a)}", "dynamic 1 0 [a]"},
		{"user={condition(next())}; user={condition(next())}", "dynamic 1 2 0 [next]"},
		{"user={condition(score(2): a)}; user={condition(score(RANK): b)}", "deferred 2 1 0 [RANK]"},
	} {
		if got := describe(new(selector.Context).Select(optionsOf(t, strings.Split(c.selectors, "; ")...))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.selectors, got, c.want)
		}
	}
}

func TestScoresDoNotOverflow(t *testing.T) {
	c := selector.Context{Device: cpu, Constructs: make([]selector.Construct, 200)}
	s := c.Select(optionsOf(t, "user={condition(score(18446744073709551615u): 1)}", "device={kind(cpu)}"))
	want := new(big.Int).Lsh(big.NewInt(1), 200)
	if got := s.Live[0]; got.Index != 1 || got.Score.Cmp(want.Add(want, big.NewInt(1))) != 0 {
		t.Errorf("alternative %d wins with %v, want alternative 1 with 2^200 + 1", got.Index, got.Score)
	}
}

func TestUnseenSelectorKeepsTheRestOpen(t *testing.T) {
	alternatives := append(optionsOf(t, "user={condition(1)}"), selector.Alternative{})
	if s := new(selector.Context).Select(alternatives); s.Status != selector.Deferred || len(s.Live) != 2 || s.Fallback {
		t.Errorf("got %s, want both alternatives deferred", describe(s))
	}
}

func ExampleContext_Select() {
	d, _ := parser.ParseDirective(`#pragma omp metadirective \
		when(device={kind(gpu)}: teams loop) \
		when(construct={target}, user={condition(n > 100)}: parallel for)`, parser.Options{})
	c := selector.Context{Constructs: []selector.Construct{{Kind: directives.Target}}}

	s := c.Select(selector.Alternatives(d))
	fmt.Println(s.Status, s.Needs)

	c.Device = &selector.Device{Kind: []string{"host", "cpu"}}
	s = c.Select(selector.Alternatives(d))
	fmt.Println(s.Status, s.Needs, d.Clauses[s.Live[0].Index].Variant(), s.Live[0].Score)

	c.Eval = func(*ast.Expr) selector.Value { return selector.Value{Stage: selector.AtRunTime, Int: big.NewInt(0)} }
	s = c.Select(selector.Alternatives(d))
	fmt.Println(s.Status, s.Fallback)
	// Output:
	// deferred [kind]
	// dynamic [n] parallel for 2
	// resolved true
}
