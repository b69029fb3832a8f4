package source_test

import (
	"testing"

	"github.com/ompfront/ompfront/source"
)

func TestOriginPointsAtTheDefinitionOrElseTheUse(t *testing.T) {
	header, use, definition := source.NewFile("a.h", "#define PLAN x", 0), source.Span{Start: 30, End: 34}, source.Span{Start: 8, End: 12}
	for macro, want := range map[source.MacroUse]source.Related{
		{Name: "PLAN", Span: use, File: header, Definition: definition}: {File: header, Span: definition, Message: "the macro `PLAN` is defined here"},
		{Name: "PLAN", Span: use}: {Span: use, Message: "the macro `PLAN` is defined by an option"},
	} {
		if got := macro.Origin(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
