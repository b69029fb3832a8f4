package pp

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var padding = strings.ReplaceAll(repeat(worthSharing, "#define PAD@ 1\n"), "\n", " | ")

func TestEffectSparesTheReplay(t *testing.T) {
	cache := NewCache(files("hub.h", padding+`#ifdef FAST | #define W fast | #else | #define W slow | #endif`), nil)
	for i, c := range []struct {
		text, want string
		spared     bool
	}{
		{`#include "hub.h" | W`, "fast [defined(FAST)]", false},
		{`#include "hub.h" | W`, "fast [defined(FAST)]", false},
		{`#define OWN 1 | #include "hub.h" | W`, "fast [defined(FAST)]", true},
		{`#undef FAST | #include "hub.h" | W`, "slow", false},
		{`#undef FAST | #include "hub.h" | W`, "slow", true},
		{`#include "hub.h" | W`, "fast [defined(FAST)]", true},
	} {
		w := walkWith(t, "a.c", lines(c.text), Config{}, cache)
		if spared := w.state.evaluated == 0; w.out[0] != c.want || spared != c.spared {
			t.Errorf("file %d: got %q; the replay was spared: %v", i, w.out, spared)
		}
	}
}

// TestEffectsGiveWhatReplaysWould walks random files with one cache, and each again with a cache of its own.
func TestEffectsGiveWhatReplaysWould(t *testing.T) {
	parts := []string{
		"#define A 1", "#undef A", "#define B A", "#ifdef A | #define B 2 | #endif", "#if B > 1 | #undef A | #else | #define C 3 | #endif",
		`#include "gone.h"`, `#include "leaf.h"`, `#include "far.h"`, "#if defined A + C | #define A 4 | #endif", "#ifndef C | #define C 5 | #endif",
		`#define WHICH "leaf.h" | #include WHICH`, `#pragma push_macro("A")`, `#pragma pop_macro("A")`, "#if FAR | #define C 6 | #endif",
	}
	rapid.Check(t, func(rt *rapid.T) {
		draw := func(most int, more ...string) string {
			drawn := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(parts, more, more, more)), 1, most).Draw(rt, "lines")
			return strings.Join(drawn, " | ")
		}
		const inner, outer = `#include "inner.h"`, `#include "outer.h"`
		fsys := files("leaf.h", "#pragma once | #define B 7", "x/far.h", "#define FAR 0",
			"inner.h", "#pragma once | "+padding+draw(4), "outer.h", padding+draw(4, inner))
		cfg := Config{Root: "."}
		cache := NewCache(fsys, nil)
		for range 8 {
			text := lines(draw(3, inner, outer, "#ifdef A | "+inner+" | #endif", "#if C > 3 | "+outer+" | #else | "+inner+" | #endif") + " | A B C PAD1 | #ifdef A | a | #endif")
			got, want := walkWith(t, "a.c", text, cfg, cache), walk(t, "a.c", text, cfg, fsys)
			gotTests, wantTests := len(got.state.tests), len(want.state.tests)
			if !slices.Equal(got.out, want.out) || got.state.Blind() != want.state.Blind() || gotTests != wantTests {
				rt.Fatalf("%s gives %q, want %q", text, got.out, want.out)
			}
		}
	})
}
