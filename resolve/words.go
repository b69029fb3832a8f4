package resolve

import "strings"

// list returns "a, b and c".
func list(words []string) string { return listWith(words, "and") }

func listWith(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}
