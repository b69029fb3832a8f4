package main

import (
	"strings"
	"testing"
)

func TestReadmeShowsWhatItsFirstCommandPrints(t *testing.T) {
	t.Chdir("../..")
	_, listing, _ := strings.Cut(contentOf(t, "README.md"), "$ go run ./cmd/ompfront ")
	listing, _, _ = strings.Cut(listing, "```")
	args, want, _ := strings.Cut(listing, "\n")
	if got, stderr, status := call(t, strings.Fields(args)...); got != want || status != 0 {
		t.Errorf("exit %d, with %q and\n%s\nbut the README has\n%s", status, stderr, got, want)
	}
}
