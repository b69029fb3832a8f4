package project

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/project/internal/files"
	"github.com/ompfront/ompfront/project/internal/walk"
	"github.com/ompfront/ompfront/source"
)

// index finds the files below a root that may define a procedure or hold a directive. It reads only words, so that
// just the files that a question leads to are parsed.
type index struct {
	project *Project
	loader  *parser.Loader
	root    string

	*tables
	indexUse
	parsed      sync.Map     // from an absolute name to its *parsedFile
	parsedBytes atomic.Int64 // of their texts
}

// indexes holds those of one run, or of one kept file, by root. All kept files share their tables.
type indexes struct {
	memo[*index]
	tables *memo[*tables]
	indexUse
}

// indexUse is what differs between the index of a run and that of a kept file.
type indexUse struct {
	files     files.System // notes each file that is parsed
	mostBytes int64        // of the texts whose trees are held; a tree takes some tens of times as much
}

// A kept file needs the same trees at every keystroke, so it may hold more of them than a run does.
const mostBytesOfRun, mostBytesOfKeptFile = 3 << 19, 8 << 20

// tables holds the words of all files below a root.
type tables struct {
	cProcedures, fortranProcedures, mainPrograms, directives table

	mains memo[int] // by folder
}

func newTables() (*tables, error) {
	return &tables{
		cProcedures:       table{words: cProcedures, reads: func(lang source.Lang) bool { return !lang.IsFortran() }},
		fortranProcedures: table{words: fortranProcedures, reads: source.Lang.IsFortran},
		mainPrograms:      table{words: mainPrograms},
		directives:        table{words: directiveWords},
	}, nil
}

// table holds the files that have each word.
type table struct {
	words func(*source.File) []string
	reads func(source.Lang) bool // nil if it reads the files of every language

	mu    sync.Mutex
	files map[string][]*walk.Entry // nil until it is filled

	changed sync.Map // the absolute names of the files that must be read again
}

func (t *table) takes(s *settings, name string) bool {
	lang, _ := source.LangOf(name)
	return t.reads == nil || t.reads(cmp.Or(s.Lang, lang))
}

// filesWith returns the files among whose words a key is. The first call for a table reads every file.
func (x *index) filesWith(ctx context.Context, t *table, key string) []*walk.Entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.files == nil {
		t.files = x.fill(ctx, t)
	}
	if t.files != nil {
		x.update(t)
	}
	return t.files[key]
}

// fill reads the files in parallel, since the other workers of a run soon wait for the table too. It returns nil if
// ctx ends.
func (x *index) fill(ctx context.Context, t *table) map[string][]*walk.Entry {
	type listed struct {
		walk.Entry
		words []string
	}
	s, todo := x.project.current(), make(chan *listed, ahead)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for e := range todo {
				// A file that cannot be read is reported if it is asked for itself.
				if f, err := x.project.prepare(ctx, s, x.files.Unrecorded(), x.loader, nil, e.Entry); err == nil {
					for _, word := range slices.Compact(t.words(f.saved)) {
						e.words = append(e.words, strings.Clone(word)) // a part of the text would keep all of it in memory
					}
				}
			}
		})
	}
	var all []*listed
	options := walk.Options{NoIgnore: s.NoIgnore, Excludes: s.excludes, PassedOver: map[string]int{}}
	for e := range walk.Files(x.files.Unrecorded(), []string{x.root}, options) {
		if t.takes(s, e.Abs) {
			e.Name = x.project.files.Display(x.project.files.Path(e.Abs))
			all = append(all, &listed{Entry: e})
			todo <- all[len(all)-1]
		}
	}
	close(todo)
	if workers.Wait(); ctx.Err() != nil {
		return nil
	}
	found := map[string][]*walk.Entry{}
	for _, e := range all {
		for _, word := range e.words {
			if list := found[word]; len(list) == 0 || list[len(list)-1] != &e.Entry {
				found[word] = append(list, &e.Entry)
			}
		}
		e.words = nil
	}
	return found
}

// defining returns the files that may define a procedure for a language.
func (x *index) defining(ctx context.Context, lang source.Lang, name string) []*walk.Entry {
	if lang.IsFortran() {
		return x.filesWith(ctx, &x.fortranProcedures, lang.Fold(name))
	}
	return x.filesWith(ctx, &x.cProcedures, name)
}

// mainsIn counts the files below a folder that hold a main program.
func (x *index) mainsIn(ctx context.Context, folder string) int {
	mains := x.filesWith(ctx, &x.mainPrograms, mainKey)
	if ctx.Err() != nil {
		return 0
	}
	count, _ := x.mains.get(folder, func() (count int, _ error) {
		for _, e := range mains {
			if files.Within(e.Abs, folder) {
				count++
			}
		}
		return count, nil
	})
	return count
}

// parse returns a file with all its code, or nil if it cannot be read.
func (x *index) parse(ctx context.Context, e *walk.Entry) *File {
	if f, ok := x.parsed.Load(e.Abs); ok {
		f.(*parsedFile).reused.Store(true)
		return f.(*parsedFile).File
	}
	f, err := x.project.prepare(ctx, x.project.current(), x.files, x.loader, nil, *e)
	if err != nil {
		return nil
	}
	f.options.OnlyOpenMP = false
	if f, _ = f.parse(ctx, f.saved); f == nil {
		return nil
	}
	if size := int64(len(f.Source.Text())); x.parsedBytes.Add(size) > x.mostBytes {
		x.parsedBytes.Store(size + x.dropUnused())
	}
	first, _ := x.parsed.LoadOrStore(e.Abs, &parsedFile{File: f})
	return first.(*parsedFile).File
}

type parsedFile struct {
	*File
	reused atomic.Bool // since the last call of dropUnused
}

// dropUnused makes room for more trees. It keeps some that are asked for again and again, and returns their bytes.
func (x *index) dropUnused() (kept int64) {
	for name, f := range x.parsed.Range {
		f := f.(*parsedFile)
		if size := int64(len(f.Source.Text())); f.reused.Swap(false) && kept+size <= x.mostBytes*3/4 {
			kept += size
		} else {
			x.parsed.Delete(name)
		}
	}
	return kept
}
