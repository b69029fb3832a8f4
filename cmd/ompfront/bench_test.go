package main

import (
	"cmp"
	"io"
	"os"
	"testing"
)

// BenchmarkCheck checks the folder that OMPFRONT_TREE names, or else the samples. It is there to be profiled.
func BenchmarkCheck(b *testing.B) {
	b.Chdir(cmp.Or(os.Getenv("OMPFRONT_TREE"), "../../testdata/samples"))
	paceCollector(0)
	b.ReportAllocs()
	for b.Loop() {
		if run(newApp(b.Context(), nil, io.Discard, io.Discard, func(string) string { return "" }), []string{"check"}) > exitErrors {
			b.Fatal("the folder could not be read")
		}
	}
}
