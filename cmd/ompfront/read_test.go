package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestReaderReadsFilesOfAnySize(t *testing.T) {
	t.Chdir(t.TempDir())
	var r reader
	for i := range 12 {
		room := len(r.buffer)
		want := strings.Repeat(string(rune('a'+i)), []int{0, 1, room, room + 1, room - 1, 5*room + 3}[i%6])
		if err := os.WriteFile("a.c", []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := r.file("a.c"); got != want || err != nil {
			t.Fatalf("with room for %d bytes, %d of %d were read: %v", room, len(got), len(want), err)
		}
	}
}

// Each file's text and tree are overwritten by the next one's, so anything that is kept of them shows here.
func TestAFolderGivesWhatItsFilesGiveAlone(t *testing.T) {
	files := map[string]string{}
	for i := range 2 * manyFiles {
		files[fmt.Sprintf("h%02d.h", i)] = fmt.Sprintf("#ifndef G%02d\n#define G%02[1]d\n#include \"m%02d.h\"\n#endif\n", i, i%5)
		files[fmt.Sprintf("m%02d.h", i)] = fmt.Sprintf("#if A%02d\n#define TEAM num_threads(-%[1]d)\n#endif\n", i)
		files[fmt.Sprintf("s%02d.c", i)] = fmt.Sprintf(
			"#include \"h%02d.h\"\nvoid f(int v%02d) {\n#pragma omp parallel TEAM default(none)\nv%02[2]d++;\n}\n", i%7, i)
	}
	inFolder(t, files)
	for _, command := range []string{"check", "parse"} {
		var alone strings.Builder
		for _, name := range slices.Sorted(maps.Keys(files)) {
			stdout, _, _ := call(t, command, name)
			alone.WriteString(stdout)
		}
		if together, _, _ := call(t, command); together != alone.String() || !strings.Contains(together, "num_threads(-4)") {
			t.Errorf("%s gives for the folder\n%s\nbut for its files\n%s", command, together, &alone)
		}
	}
}
