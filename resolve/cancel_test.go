package resolve_test

import (
	"context"
	"errors"
	"testing"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
)

func TestFileContextCanBeCancelled(t *testing.T) {
	f, err := parser.ParseFile("a.c", []byte("void f(void) {\n#pragma omp metadirective otherwise(barrier)\n}\n"), parser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if sites, err := resolve.FileContext(ctx, f, resolve.Options{}); len(sites) != 1 || err != nil {
		t.Errorf("before: %d sites, %v", len(sites), err)
	}
	cancel()
	if sites, err := resolve.FileContext(ctx, f, resolve.Options{}); sites != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("after: %d sites, %v", len(sites), err)
	}
}
