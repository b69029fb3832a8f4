package host

import (
	"slices"
	"sync"

	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Import is a line by which a file sees another: an #include, or Fortran's use or include. The headers and modules
// of the language and of OpenMP have none.
type Import struct {
	Name   string      // as written
	Module bool        // Name is that of a Fortran module, and the rest of its file is not seen
	Span   source.Span // of the line; zero for a file that an option includes
	Scope  *Scope      // that holds the line
	Cond   *Cond
	// Guessed says that the file was only found by searching the tree, so what it says is a [GuessedHeader].
	Guessed bool
	// Rivals names the files that the line may mean, if there are several and they differ. None is then read.
	Rivals []string

	importSlot
	restated sync.Map // what [Import.restate] has made of each *Cond
}

// importSlot reads the other file once, and gives its code and its *ast.File. It is nil if there is no such file.
type importSlot = side.Slot[func() (*File, any)]

// File returns the other file, which is read when it is first asked for. It is nil if the file is missing or has
// Rivals. All that import a file share it, and it may lack the bodies of functions.
func (i *Import) File() *File {
	read := *side.In(&i.importSlot)
	if read == nil {
		return nil
	}
	file, _ := read()
	return file
}

// File returns the file that holds the declaration, which its spans refer to. It is nil for the zero Decl.
func (d *Decl) File() *File {
	if d.Scope == nil {
		return nil
	}
	return d.Scope.File
}

// Place says where a statement, of the file or of one that it sees, stands for the file.
type Place struct {
	At   source.Pos // the statement's start, or that of Via
	Cond *Cond      // the statement's #if condition in the file's terms, with those of the imports that lead to it
	Via  *Import    // the file's first import that leads to the statement; nil for one of its own
	// Lines holds Via, and the imports of other files that lead on from there. Do not change it.
	Lines []*Import
}

// Guess returns the first of the imports on the way whose file was only guessed, or nil.
func (p Place) Guess() *Import {
	if i := slices.IndexFunc(p.Lines, func(line *Import) bool { return line.Guessed }); i >= 0 {
		return p.Lines[i]
	}
	return nil
}

// Assumptions returns what is taken for granted by relying on what the place says of a name.
func (p Place) Assumptions(name string) []Assumption {
	if guess := p.Guess(); guess != nil && guess.File() != nil {
		return []Assumption{{Kind: GuessedHeader, Name: name, Header: guess.File().Source.Name()}}
	}
	return nil
}

// restate turns a condition of the other file into one of the file that holds the line, whose macros it has met.
func (i *Import) restate(c *Cond) *Cond {
	if c == nil || i.Scope == nil || !i.Scope.File.Preprocessed() {
		return c
	}
	if known, ok := i.restated.Load(c); ok {
		return known.(*Cond)
	}
	at := i.Span.Start
	if i.Span.IsZero() {
		at = -1 // The options come before the text.
	}
	restated, _ := i.restated.LoadOrStore(c, i.Scope.File.preprocessor().Restate(c, at, i.Cond))
	return restated.(*Cond)
}

func isModule(i *Import) bool { return i.Module }

// restateAlong restates a condition at each of some lines, from the last. A module is compiled by itself, so the
// macros of those who use it have no say.
func restateAlong(lines []*Import, c *Cond) *Cond {
	for _, line := range slices.Backward(lines) {
		if line.Module {
			break
		}
		c = line.restate(c)
	}
	return c
}

// Place returns where a statement stands for the file, and whether the file holds or sees it. A declaration stands
// where its Stmt does.
func (f *File) Place(s *Stmt) (place Place, seen bool) {
	if s == nil || s.Scope == nil {
		return place, false
	}
	if s.Scope.File == f {
		return Place{At: s.Span.Start, Cond: s.Cond}, true
	}
	if v := s.Scope.view; v != nil && v.reader == f {
		return v.Place, true
	}
	sight := f.lockSight()
	defer sight.mu.Unlock()
	p := sight.find(part{file: s.Scope.File})
	if p == nil {
		p = sight.find(part{s.Scope.File, moduleOf(s)})
	}
	if p == nil {
		return place, false
	}
	return sight.place(p, s.Cond), true
}

// PlaceOfImport is like [File.Place] for one of the lines that [File.AllImports] yields.
func (f *File) PlaceOfImport(line *Import) (place Place, seen bool) {
	if line == nil || line.Scope == nil {
		return place, false
	}
	return f.Place(&Stmt{Span: line.Span, Cond: line.Cond, Scope: line.Scope, Parent: line.Scope.Stmt})
}
