package pp

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

func TestIncludes(t *testing.T) {
	fsys := files(
		"p/src/near.h", "#define W near", "p/inc/near.h", "#define W inc", "p/inc/only.h", "#define W only",
		"p/deep/lib/end.h", "#define W end", "p/x/twice.h", "#define W x", "p/y/twice.h", "#define W y",
		"p/.git/hidden.h", "#define W hidden",
		"p/src/guard.h", `#ifndef G | #define G | #include "guard.h" | #undef W | #define W guard | #endif`,
		"p/src/once.h", `#pragma once | #include "once.h" | #undef W | #define W once`,
		"p/src/asks.h", "#if K == 1 | #define W one | #else | #define W other | #endif",
		"p/src/hide.h", "/* | #define W comment | */ s = R\"( | #define W raw | )\"; // /* | #if 0 | #define W zero | #endif | #  define V \"/*\" | #define U u",
		"p/src/pick.h", "#include WHICH",
		"p/src/loop.h", `#ifdef AGAIN | #include "loop.h" | #endif | #define W loop`,
	)
	checkTexts(t, "p/src/a.c", Config{Root: "p", IncludeDirs: []string{"p/inc"}}, fsys, []textCase{
		{`W | #include "near.h" | W`, "W | near"},
		{`#include <near.h> | W`, "inc"},
		{`#include "only.h" | W`, "only"},
		{`#include "..\inc\near.h" | W`, "inc"},
		{`#include "/p/x/twice.h" | W`, "x"},
		{`#include "lib/end.h" | W`, "end"},
		{`#include "ib/end.h" | #include <stdio.h> | #include "twice.h" | #include "hidden.h" | #include "../../../a.h" | W`, "W"},
		{`#include "guard.h" | #undef W | #include "guard.h" | W`, "W"},
		{`#include "guard.h" | #undef W | #undef G | #include "guard.h" | W`, "guard"},
		{`#include "once.h" | W | #undef W | #include "once.h" | W`, "once | W"},
		{`#if A | #include "guard.h" | #else | #include "guard.h" | W | #endif`, "guard [!A]"},
		{`#define K 1 | #include "asks.h" | #undef K | #define K 2 | W | #include "asks.h" | W`, "one | other"},
		{`#include "asks.h" | #define K 1 | W`, "one [K == 1] | other [K != 1]"},
		{`#if A | #include "near.h" | #else | #include "only.h" | #endif | W`, "near [A] | only [!A]"},
		{`#include "hide.h" | W V U`, `W "/*" u`},
		{`#define WHICH "only.h" | #include "pick.h" | W`, "only"},
		{`#include "loop.h" | W`, "loop"},
		{`#if __has_include("near.h") | a | #else | b | #endif`, "a"},
	})
	checkTexts(t, "a.F90", Config{Includes: []string{"f.h"}}, files("f.h", "! don't /* | #define W a // b"), []textCase{{"W", "a // b"}})
}

func TestBlind(t *testing.T) {
	fsys := files("ok.h", `#if 0 | #include "gone.h" | #endif | #include <gone.h>`, "bad.h", `#include "gone.h"`)
	for text, want := range map[string]bool{
		`#include "ok.h"`: false, `#include <gone.h>`: false, `#if 0 | #include "gone.h" | #endif`: false,
		`#include "gone.h"`: true, `#include "bad.h"`: true, `#include UNSEEN`: true,
	} {
		if got := walk(t, "a.c", lines(text), Config{}, fsys).state.Blind(); got != want {
			t.Errorf("%s: Blind is %v", text, got)
		}
	}
	if !walk(t, "a.hpp", "", Config{}, nil).state.Blind() {
		t.Error("a header is not blind")
	}
}

func TestHeadersAreReplayedOnlyWhenAsked(t *testing.T) {
	w := walk(t, "a.c", lines(`#include "h.h" | #if OTHER | parallel for | #endif`), Config{}, files("h.h", "#define H 1"))
	if w.state.evaluated != 0 || !w.host.HasMacro("H") || w.state.evaluated != 1 {
		t.Errorf("%d lines were replayed", w.state.evaluated)
	}
}

func TestDirectiveMacros(t *testing.T) {
	cache := NewCache(files("p.h", "#define P(x) _Pragma(#x) | #define N 4", "q.h", `#include "p.h" | #define Q P(omp for) | #define R Q`, "n.h", "#define N 4"), nil)
	for text, want := range map[string]string{
		`#include "n.h"`: "", `#  include "p.h"`: "P", `#include "q.h"`: "P Q R", `#define H "p.h" | #include H`: "P",
		`#import "p.h"`: "P", `#/**/include_next "p.h"`: "P", "#inc\\\nlude \\\n\"p.h\"": "P", `#included "p.h"`: "",
		`#include "p.h" | // #define INPUTS data/*.txt | #define LOOP P(omp for)`: "LOOP P",
		`#include "p.h" | char *s = "#define G src/*"; | #define LOOP P(omp for)`: "LOOP P",
	} {
		got := DirectiveMacros(t.Context(), source.NewFile("a.c", lines(text), 0), "a.c", Config{}, cache)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
	if got := DirectiveMacros(t.Context(), source.NewFile("a.F", "", 0), "", Config{Defines: []string{"T=!$omp"}}, nil); len(got) != 1 {
		t.Errorf("options give %v", got)
	}
}

// countingFS counts the files that are opened.
type countingFS struct {
	fstest.MapFS
	opened atomic.Int32
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened.Add(1)
	return c.MapFS.Open(name)
}

func TestEachHeaderIsReadOnceForEachLanguage(t *testing.T) {
	fsys := &countingFS{MapFS: files("h.h", `#include "i.h" | #define H I`, "i.h", "#define I {")}
	cache := NewCache(fsys, func(path string) string { return "shown/" + path })
	var group sync.WaitGroup
	for _, name := range []string{"a.c", "b.cpp", "c.F90", "d.c"} {
		group.Go(func() {
			file := source.NewFile(name, `#include "h.h"`, 0)
			s := New(t.Context(), file, name, Config{}, cache)
			s.Line(source.Span{End: source.Pos(len(file.Text()))})
			if got := s.Expand([]source.Token{{Text: "H", Kind: source.Ident}}); got[0].Macros[0].File.Name() != "shown/h.h" {
				t.Errorf("%s: got %v", name, got)
			}
		})
	}
	if group.Wait(); fsys.opened.Load() != 4 {
		t.Errorf("%d files were opened, want two for C and two for Fortran", fsys.opened.Load())
	}
}

func TestCancellingSpoilsNoLaterSearch(t *testing.T) {
	cache, cfg := NewCache(files("x/p.h", "#define P _Pragma"), nil), Config{Root: "."}
	file := source.NewFile("a.c", `#include "p.h"`, 0)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	DirectiveMacros(cancelled, file, "a.c", cfg, cache)
	if got := DirectiveMacros(t.Context(), file, "a.c", cfg, cache); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

// sizedFS claims that every file has one size.
type sizedFS struct {
	fstest.MapFS
	size int64
}

type sizedInfo struct {
	fs.FileInfo
	size int64
}

func (s sizedInfo) Size() int64 { return s.size }

func (s sizedFS) Stat(name string) (fs.FileInfo, error) {
	info, err := s.MapFS.Stat(name)
	return sizedInfo{info, s.size}, err
}

func TestIncludeLimits(t *testing.T) {
	chain := func(n, times int) fs.FS {
		fsys := files(fmt.Sprint(n-1, ".h"), "#define W deep")
		for i := range n - 1 {
			fsys[fmt.Sprint(i, ".h")] = &fstest.MapFile{Data: []byte(strings.Repeat(fmt.Sprintf("#include \"%d.h\"\n", i+1), times))}
		}
		return fsys
	}
	const deep = `W | a.c:1:1: error: "0.h" is not read to its end: includes are nested more than 200 deep [limit-exceeded]`
	const unread = `W | a.c:1:1: %s: the included file "0.h" is not read: it is %s`
	for name, c := range map[string]struct {
		fsys fs.FS
		want string
	}{
		"at the limit":   {chain(limit.Includes, 1), "deep"},
		"over the limit": {chain(limit.Includes+1, 1), deep},
		"cycle":          {files("0.h", `#include "1.h" | #include "1.h"`, "1.h", `#include "0.h"`), deep},
		"doubling": {chain(60, 2),
			`deep | a.c:1:1: note: "0.h" is not read to its end: the includes repeat more than 500000 preprocessor lines, so later macros are not seen [limit-exceeded]`},
		"pipe":      {fstest.MapFS{"0.h": {Mode: fs.ModeNamedPipe}}, fmt.Sprintf(unread, "warning", "not a regular file [unreadable-include]")},
		"device":    {fstest.MapFS{"0.h": {Mode: fs.ModeDevice}}, fmt.Sprintf(unread, "warning", "not a regular file [unreadable-include]")},
		"too large": {sizedFS{files("0.h", ""), limit.FileBytes + 1}, fmt.Sprintf(unread, "error", "larger than 256 MiB [limit-exceeded]")},
	} {
		t.Run(name, func(t *testing.T) { checkTexts(t, "a.c", Config{}, c.fsys, []textCase{{`#include "0.h" | W`, c.want}}) })
	}
}
