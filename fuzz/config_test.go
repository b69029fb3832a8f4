package fuzz

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/internal/compiledb"
	"github.com/ompfront/ompfront/internal/config"
)

// FuzzConfig checks that a configuration file is either read or refused at one of its lines.
func FuzzConfig(f *testing.F) {
	f.Add([]byte("version = 1\nstd = 5.2\nselect = ['all']\ndefine = ['A=1']\nfmt = {width = 80}\n[build]\ntargets = [\"sm_80\"]\n"))
	f.Add([]byte("[[a.b]]\n\"c d\".e = 1979-05-27\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		c, err := config.Parse(config.Name, content)
		fault, ok := errors.AsType[*config.Error](err)
		if (c != nil) == ok || ok && (fault.Line < 1 || fault.Line > bytes.Count(content, []byte("\n"))+1) {
			t.Errorf("got %v and %v", c, err)
		}
	})
}

// FuzzCompilerFlags checks that no command leaves a macro both defined and undefined.
func FuzzCompilerFlags(f *testing.F) {
	f.Add(`-DA -U A "-DF(x)=\"a b\"" -I. -x c++ -ffixed-line-length-none -include`)
	f.Fuzz(func(t *testing.T, flags string) {
		s := compiledb.ParseFlags("dir", flags)
		for _, define := range s.Defines {
			if name, _, _ := strings.Cut(define, "="); slices.Contains(s.Undefines, name) {
				t.Errorf("%s is both defined and undefined", name)
			}
		}
	})
}
