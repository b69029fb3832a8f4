package source

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestSeverityIsStoredByName(t *testing.T) {
	want := []Severity{Note, Warning, Error}
	text, _ := json.Marshal(want)
	var got []Severity
	if err := json.Unmarshal(text, &got); err != nil || string(text) != `["note","warning","error"]` || !slices.Equal(got, want) {
		t.Errorf("%s reads as %v, %v", text, got, err)
	}
	if err := new(Severity).UnmarshalText([]byte("fatal")); err == nil {
		t.Error("an unknown name is taken")
	}
}
