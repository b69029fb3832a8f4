package host_test

import (
	"testing"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

func TestLookupInADeepNest(t *testing.T) {
	const depth, place = 500, 1000
	scopes := []*host.Scope{{}}
	for range depth {
		scopes = append(scopes, &host.Scope{Outer: scopes[len(scopes)-1]})
	}
	declare := func(s *host.Scope, name string, at source.Pos) *host.Decl {
		d := &host.Decl{Name: name, Span: source.Span{Start: at, End: at + 1}}
		s.Decls = append(s.Decls, d)
		return d
	}
	outer, late := declare(scopes[0], "x", 0), declare(scopes[200], "x", place+1)
	scopes[100].Used = []*host.Scope{{}}
	used := declare(scopes[100].Used[0], "y", 0)
	for i := depth; i >= 200; i-- { // the later rounds meet the shortcuts of the earlier
		s := scopes[i]
		if s.Lookup("x", place) != outer || s.Lookup("x", place+1) != late || s.Lookup("y", place) != used || s.Lookup("z", place) != nil {
			t.Fatalf("a wrong declaration is found from depth %d", i)
		}
	}
}
