package sharing

import "testing"

func TestTableKeepsValuesAndOrderAsItGrows(t *testing.T) {
	var squares table[int, int]
	for n := 1; n <= 3*fewEntries; n++ {
		squares.set(n, -1)
		squares.set(n, n*n)
		for i, e := range squares.entries {
			if e.key != i+1 || squares.get(e.key) != e.key*e.key {
				t.Fatalf("of %d entries, number %d is %v and gives %d", n, i+1, e, squares.get(e.key))
			}
		}
		if len(squares.entries) != n || squares.get(n+1) != 0 {
			t.Fatalf("%d keys give %d entries, and %d for an unset key", n, len(squares.entries), squares.get(n+1))
		}
	}
}
