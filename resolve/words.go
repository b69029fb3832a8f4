package resolve

import (
	"strings"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/selector"
	"github.com/ompfront/ompfront/source"
)

// list returns "a, b and c".
func list(words []string) string { return listWith(words, "and") }

func listWith(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

func constructName(c selector.Construct, lang source.Lang) string {
	if name := directives.NameOf(lang, c.Kind); !name.IsZero() {
		return name.String()
	}
	return c.Kind.String()
}
