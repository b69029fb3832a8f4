package parser_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

// A macro that a limit keeps from being expanded may stand for any clause, so the limit is the only fault.
func TestRefusedMacroIsTheOnlyFault(t *testing.T) {
	macros := "#define level0 x x x x x x x x x x\n"
	for i := 1; i <= 7; i++ {
		macros += fmt.Sprintf("#define level%d%s\n", i, strings.Repeat(fmt.Sprintf(" level%d", i-1), 10))
	}
	for name, code := range map[string]string{
		"a.c":   "void f(void) {\n#pragma omp parallel level7\n;\n}\n",
		"a.F90": "!$omp parallel level7\n!$omp end parallel\nend\n",
	} {
		_, err := parser.ParseFile(name, []byte(macros+code), parser.Options{})
		if found, _ := errors.AsType[source.Diagnostics](err); len(found) != 1 || found[0].Code != limit.Code {
			t.Errorf("%s: got %v, want only the limit", name, err)
		}
	}
}
