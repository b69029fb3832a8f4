package host_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/ompfront/ompfront/parser"
)

// An editor keeps a module for hours, and asks it about the same expressions at every keystroke.
func TestAFileKeepsNoTreeThatItWasOnlyAskedFor(t *testing.T) {
	f, err := parser.ParseFile("a.c", []byte("void f(void) { a + g(b, c); }"), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := f.Host.Funcs[0].Stmt.Body[0]
	first := weak.Make(s.ParseExpr(s.Tokens()))
	for range 10 {
		s.ParseExpr(s.Tokens())
	}
	runtime.GC()
	if first.Value() != nil {
		t.Error("the first tree is still in memory")
	}
	runtime.KeepAlive(f)
}
