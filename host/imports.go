package host

import (
	"iter"
	"slices"
	"strings"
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

// part is what one import shows: a whole file, or one module of it.
type part struct {
	file   *File
	module string // in lower case
}

func (i *Import) part() part {
	if i.Module {
		return part{i.File(), strings.ToLower(i.Name)}
	}
	return part{file: i.File()}
}

// moduleOf returns the name, in lower case, of the outermost unit around a statement.
func moduleOf(s *Stmt) string {
	for s != nil && s.Parent != nil {
		s = s.Parent
	}
	if s == nil || s.Kind != Unit {
		return ""
	}
	return strings.ToLower(s.Name)
}

// imports yields those that the part passes on.
func (p part) imports() iter.Seq[*Import] {
	return func(yield func(*Import) bool) {
		for _, i := range p.file.Imports {
			if (p.module == "" || i.Scope != nil && moduleOf(i.Scope.Stmt) == p.module) && !yield(i) {
				return
			}
		}
	}
}

// route is one way to a part: an import of another part, or of the file itself if from is nil.
type route struct {
	from *seenPart
	line *Import
	via  *Import // the file's own import at the start of the way
}

// seenPart is a part that a file sees.
type seenPart struct {
	routes    []route // all that do not run in a circle
	namespace string  // that the first of them puts it in
	order     int     // from 1, in which a compiler comes to the parts' ends; 0 until then

	// [seenPart.settle] finds these.
	cond  *Cond
	lines []*Import
}

// sight holds all that a file sees. It grows with the file's Imports while that is read.
type sight struct {
	mu       sync.Mutex
	followed int // of the file's Imports
	ended    int // parts
	parts    map[part]*seenPart
	routes   []route                 // in the order in which a compiler meets them
	usings   []using                 // of the headers
	named    map[string][]headerDecl // what look-ups have found
	// namespaces holds what [File.namespacesIn] has found.
	namespaces map[usingScope][]string
}

// usingScope is a scope with some of its using-directives. It gains more while its file is read.
type usingScope struct {
	*Scope
	usings int
}

// lockSight returns all that the file sees so far, locked.
func (f *File) lockSight() *sight {
	s := &f.sight
	for s.mu.Lock(); s.followed < len(f.Imports); s.followed++ {
		if s.parts == nil {
			s.parts, s.named, s.namespaces = map[part]*seenPart{}, map[string][]headerDecl{}, map[usingScope][]string{}
		}
		clear(s.named)
		clear(s.namespaces)
		f.follow(route{line: f.Imports[s.followed], via: f.Imports[s.followed]})
	}
	return s
}

func (f *File) follow(r route) {
	s := &f.sight
	s.routes = append(s.routes, r)
	to := r.line.part()
	if to.file == nil || to.file == f {
		return
	}
	if known := s.parts[to]; known != nil {
		if known.order != 0 {
			known.routes = append(known.routes, r)
		}
		return
	}
	seen := &seenPart{routes: []route{r}}
	if r.from != nil {
		seen.namespace = r.from.namespace
	}
	if r.line.Scope != nil {
		seen.namespace = qualify(seen.namespace, r.line.Scope.Namespace)
	}
	s.parts[to] = seen
	for i := range to.imports() {
		f.follow(route{seen, i, r.via})
	}
	for _, u := range to.file.usings {
		s.usings = append(s.usings, using{qualify(seen.namespace, u.within), u.name})
	}
	s.ended++
	seen.order = s.ended
}

// AllImports yields the imports of the file and of all that it sees, in the order in which a compiler meets them.
// With each comes the file's own import that leads to it.
func (f *File) AllImports() iter.Seq2[*Import, *Import] {
	return func(yield func(line, via *Import) bool) {
		s := f.lockSight()
		routes := s.routes
		s.mu.Unlock()
		for _, r := range routes {
			if !yield(r.line, r.via) {
				return
			}
		}
	}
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
	p := sight.parts[part{file: s.Scope.File}]
	if p == nil {
		p = sight.parts[part{s.Scope.File, moduleOf(s)}]
	}
	if p == nil {
		return place, false
	}
	return p.place(s.Cond), true
}

// PlaceOfImport is like [File.Place] for one of the lines that [File.AllImports] yields.
func (f *File) PlaceOfImport(line *Import) (place Place, seen bool) {
	if line == nil || line.Scope == nil {
		return place, false
	}
	return f.Place(&Stmt{Span: line.Span, Cond: line.Cond, Scope: line.Scope, Parent: line.Scope.Stmt})
}

func (p *seenPart) place(under *Cond) Place {
	p.settle()
	via := p.lines[0]
	return Place{At: via.Span.Start, Cond: p.cond.And(restateAlong(p.lines, under)), Via: via, Lines: p.lines}
}

// maxRoutes bounds the ways to one header whose conditions are joined.
const maxRoutes = 8

// settle finds the condition under which some route leads to the part, and the lines of the first that can.
func (p *seenPart) settle() {
	if p.lines != nil {
		return
	}
	p.cond = (*Cond)(nil).Not()
	taken := 0
	for _, r := range p.routes {
		c, before := r.line.Cond, []*Import(nil)
		if r.from != nil {
			from := r.from.place(c)
			c, before = from.Cond, from.Lines
		}
		possible := c.Possible()
		if p.lines == nil || possible && taken == 0 {
			p.lines = slices.Concat(before, []*Import{r.line})
		}
		if possible && !c.Implies(p.cond) {
			p.cond, taken = p.cond.Or(c), taken+1
		}
		if p.cond == nil || taken == maxRoutes {
			return
		}
	}
}
