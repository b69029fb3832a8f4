package pp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// Cache holds the headers of one run. It is safe for parallel use. A nil Cache finds no header.
type Cache struct {
	fsys     fs.FS
	display  func(path string) string
	files    memo[string, *headerFile]
	roots    memo[string, map[string][]string] // the files below a root, by their last element
	searches memo[searchKey, *search]
	buffers  sync.Pool // of empty *[]byte
}

// NewCache returns a cache over fsys, which may be nil. If display is not nil, it turns a header's path into
// the name that diagnostics show.
func NewCache(fsys fs.FS, display func(path string) string) *Cache {
	if display == nil {
		display = func(path string) string { return path }
	}
	return &Cache{fsys: fsys, display: display}
}

// memo computes the value of each key once, unless the computation is cancelled.
type memo[K comparable, V any] struct {
	mu    sync.RWMutex
	cells map[K]*cell[V]
}

type cell[V any] struct {
	mu    sync.Mutex
	done  atomic.Bool
	value V
}

func (m *memo[K, V]) get(ctx context.Context, key K, compute func() V) V {
	c := m.cell(key)
	if !c.done.Load() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.done.Load() {
			c.value = compute()
			c.done.Store(ctx.Err() == nil)
		}
	}
	return c.value
}

func (m *memo[K, V]) cell(key K) *cell[V] {
	m.mu.RLock()
	c := m.cells[key]
	m.mu.RUnlock()
	if c != nil {
		return c
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.cells == nil {
		m.cells = map[K]*cell[V]{}
	}
	if m.cells[key] == nil {
		m.cells[key] = new(cell[V])
	}
	return m.cells[key]
}

// headerFile is a file that exists. Its lines are found in one way for C and in another for Fortran.
type headerFile struct {
	err        error
	c, fortran func() *header
}

var (
	errIrregular = errors.New("it is not a regular file")
	errTooLarge  = fmt.Errorf("it is larger than %d MiB", limit.FileBytes>>20)
)

// file returns nil if there is no such file. A folder does not count, as for compilers.
func (c *Cache) file(ctx context.Context, name string) *headerFile {
	return c.files.get(ctx, name, func() *headerFile {
		info, err := fs.Stat(c.fsys, name) // before opening it, which for a pipe would wait
		if err != nil || info.IsDir() {
			return nil
		}
		text, err := c.read(name, info)
		scanned := func(lang source.Lang) func() *header {
			return sync.OnceValue(func() *header { return newHeader(name, source.NewFile(c.display(name), text, lang)) })
		}
		return &headerFile{err, scanned(source.CPP), scanned(source.FortranFree)}
	})
}

// read returns "" for a file that has no bearing on macros. It reads no more than the file is said to hold, which
// is nothing for the endless files of /proc.
func (c *Cache) read(name string, info fs.FileInfo) (string, error) {
	switch {
	case !info.Mode().IsRegular():
		return "", errIrregular
	case info.Size() > limit.FileBytes:
		return "", errTooLarge
	case info.Size() <= 0:
		return "", nil
	}
	f, err := c.fsys.Open(name)
	if err != nil {
		return "", withoutPath(err)
	}
	defer f.Close()
	buffer, _ := c.buffers.Get().(*[]byte)
	if buffer == nil {
		buffer = new([]byte)
	}
	defer c.buffers.Put(buffer)
	*buffer = slices.Grow(*buffer, int(info.Size()))
	content := (*buffer)[:info.Size()]
	n, err := io.ReadFull(f, content)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return "", withoutPath(err)
	}
	borrowed := unsafe.String(unsafe.SliceData(content), n) // it must not outlive this call
	if !mayMatter(source.NewFile(name, borrowed, source.C).Text()) {
		return "", nil
	}
	return strings.Clone(borrowed), nil
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// byEnding returns the one file below root whose path ends with name, or "".
func (c *Cache) byEnding(ctx context.Context, root, name string) (found string) {
	files := c.roots.get(ctx, root, func() map[string][]string { return c.list(ctx, root) })
	for _, file := range files[path.Base(name)] {
		if before, ok := strings.CutSuffix(file, name); ok && (before == "" || before[len(before)-1] == '/') {
			if found != "" {
				return ""
			}
			found = file
		}
	}
	return found
}

// list skips hidden folders and those that cannot be read, and follows no link to a folder.
func (c *Cache) list(ctx context.Context, root string) map[string][]string {
	files := map[string][]string{}
	for dirs := []string{root}; len(dirs) > 0 && ctx.Err() == nil; dirs = dirs[1:] {
		entries, _ := fs.ReadDir(c.fsys, dirs[0])
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() {
				files[name] = append(files[name], path.Join(dirs[0], name))
			} else if !strings.HasPrefix(name, ".") {
				dirs = append(dirs, path.Join(dirs[0], name))
			}
		}
	}
	return files
}

// search finds headers in one way. The nil search finds none.
type search struct {
	searchKey
	cache     *Cache
	dirs      []string
	found     memo[request, found]
	snapshots memo[snapshotKey, *snapshot]
	surveys   memo[string, surveyResult] // by the headers that a file includes
}

type searchKey struct {
	dirList, root string
	fortran       bool
}

type request struct {
	from, name string
	quoted     bool
}

// found is the result of a search. A missing file has neither a header nor an error.
type found struct {
	header *header
	err    error
	quoted bool
}

func (c *Cache) searchFor(ctx context.Context, cfg Config, fortran bool) *search {
	if c == nil || c.fsys == nil {
		return nil
	}
	key := searchKey{strings.Join(cfg.IncludeDirs, "\x00"), cfg.Root, fortran}
	return c.searches.get(ctx, key, func() *search {
		return &search{searchKey: key, cache: c, dirs: slices.Clone(cfg.IncludeDirs)}
	})
}

// find looks for a header that a file in the folder from includes: beside that file, in the include folders, and
// then by its ending. A name in angle brackets is sought only in the include folders.
func (s *search) find(ctx context.Context, from, name string, quoted bool) found {
	if s == nil || !quoted && len(s.dirs) == 0 {
		return found{quoted: quoted}
	}
	return s.found.get(ctx, request{from, name, quoted}, func() found {
		switch file := s.locate(ctx, from, name, quoted); {
		case file == nil:
			return found{quoted: quoted}
		case file.err != nil:
			return found{err: file.err, quoted: quoted}
		case s.fortran:
			return found{header: file.fortran()}
		default:
			return found{header: file.c()}
		}
	})
}

func (s *search) locate(ctx context.Context, from, name string, quoted bool) *headerFile {
	try := func(name string) *headerFile {
		if name = validPath(name); name == "" {
			return nil
		}
		return s.cache.file(ctx, name)
	}
	if path.IsAbs(name) {
		return try(name)
	}
	dirs := s.dirs
	if quoted && from != "" {
		dirs = append([]string{from}, dirs...)
	}
	for _, dir := range dirs {
		if file := try(path.Join(dir, name)); file != nil {
			return file
		}
	}
	if root := validPath(s.root); quoted && s.root != "" && root != "" {
		return try(s.cache.byEnding(ctx, root, path.Clean(name)))
	}
	return nil
}
