package host

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/source"
)

// LineMark is a #line directive, or a marker such as `# 12 "a.c"` in a preprocessed file.
type LineMark struct {
	End  source.Pos // where the marker's last line ends
	File string     // the presumed name from there on
	Line int        // the presumed number of the next line
}

// Presumed returns the file name and line that a compiler would report for a place. If no [LineMark] comes
// before the place, ok is false.
func (f *File) Presumed(at source.Pos) (file string, line int, ok bool) {
	i, _ := slices.BinarySearchFunc(f.Marks, at, func(m LineMark, at source.Pos) int { return cmp.Compare(m.End, at) })
	if i == 0 {
		return "", 0, false
	}
	mark := f.Marks[i-1]
	return mark.File, mark.Line + f.Source.Line(at) - f.Source.Line(mark.End) - 1, true
}
