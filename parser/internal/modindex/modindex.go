// Package modindex finds the files that define Fortran modules and submodules. It searches their text line by
// line, which is many times faster than skimming it.
package modindex

import (
	"bytes"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Index says where the modules of a project are.
type Index struct {
	// Files holds the sorted paths of the files that define a module, by its name in lower case. That of a submodule
	// is "ancestor:name".
	Files map[string][]string
	// Declarative holds the modules whose file has a declare or a requires directive, and all that lead to one of
	// them by use statements.
	Declarative map[string]bool
	Variants    bool // some file may have a declare variant directive

	summaries map[string]summary // by path
}

// summary is what the search finds in one file.
type summary struct {
	modules, uses         []string
	declarative, variants bool
}

// New searches the files, whose paths are sorted, in parallel. It passes over those that it cannot read.
func New(fsys fs.FS, paths []string) *Index {
	found := make([]summary, len(paths))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(paths)) {
		workers.Go(func() {
			var buffer bytes.Buffer
			for i := taken.Add(1) - 1; i < int64(len(paths)); i = taken.Add(1) - 1 {
				found[i] = search(read(fsys, paths[i], &buffer))
			}
		})
	}
	workers.Wait()

	x := &Index{Files: map[string][]string{}, Declarative: map[string]bool{}, summaries: map[string]summary{}}
	users := map[string][]string{}
	var reached []string
	for i, s := range found {
		x.summaries[paths[i]], x.Variants = s, x.Variants || s.variants
		for _, name := range s.modules {
			x.Files[name] = append(x.Files[name], paths[i])
		}
		if s.declarative {
			reached = append(reached, s.modules...)
		}
		for _, name := range s.uses {
			users[name] = append(users[name], paths[i])
		}
	}
	for ; len(reached) > 0; reached = reached[1:] {
		if name := reached[0]; !x.Declarative[name] {
			x.Declarative[name] = true
			for _, path := range users[name] {
				reached = append(reached, x.summaries[path].modules...)
			}
		}
	}
	return x
}

// IsStale reports whether the index could be different if a file were searched again.
func (x *Index) IsStale(fsys fs.FS, path string) bool {
	was, now := x.summaries[path], search(read(fsys, path, new(bytes.Buffer)))
	addsWay := func(name string) bool { return x.Declarative[name] && !slices.Contains(was.uses, name) }
	return !slices.Equal(was.modules, now.modules) || was.declarative != now.declarative || was.variants != now.variants ||
		slices.ContainsFunc(now.uses, addsWay)
}

// read returns a file's decoded text, which may lie in the buffer.
func read(fsys fs.FS, path string, buffer *bytes.Buffer) []byte {
	info, err := fs.Stat(fsys, path) // before opening it, which for a pipe would wait
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit.FileBytes {
		return nil
	}
	f, err := fsys.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(f, info.Size())); err != nil {
		return nil
	}
	text := buffer.Bytes()
	// Only UTF-16, whose mark starts with 0xFE or 0xFF, and lines that end in a lone CR are worth the copy.
	if bytes.IndexByte(text, '\n') < 0 || text[0] >= 0xfe {
		return []byte(source.NewFile(path, buffer.String(), source.FortranFree).Text())
	}
	return text
}

// search reads a text of either source form.
func search(text []byte) (s summary) {
	for text = bytes.TrimPrefix(text, []byte(scan.BOM)); len(text) > 0; {
		first := 0
		for first < len(text) && text[first] <= ' ' {
			first++
		}
		text = text[first:]
		end := bytes.IndexByte(text, '\n')
		if end < 0 {
			end = len(text)
		}
		line, statement := text[:end], text
		text = text[end:]
		if len(line) < len("use m") {
			continue
		}
		if line[1] == '$' && len(line) > len("!$omp") {
			name := bytes.TrimLeft(line[len("!$omp"):], " \t")
			rest := bytes.TrimLeft(name[min(len("declare"), len(name)):], " \t_\r")
			declares := startsWith(name, "declare")
			s.variants = s.variants || declares && (startsWith(rest, "variant") || bytes.HasPrefix(rest, []byte("&")))
			s.declarative = s.declarative || declares || startsWith(name, "requires")
		}
		if line[0]|0x20 == 'e' { // as in "end module a; module b"
			if at := bytes.IndexByte(line, ';'); at > 0 {
				statement = bytes.TrimLeft(statement[at+1:], " \t")
			}
		}
		if startsWith(statement, "module") || startsWith(statement, "submodule") {
			if name := definedBy(statement); name != "" {
				s.modules = append(s.modules, name)
			}
		} else if name := usedBy(line); name != "" {
			s.uses = append(s.uses, name)
		}
	}
	slices.Sort(s.modules)
	s.modules = slices.Compact(s.modules)
	return s
}

// usedBy returns the module that a line may name in a use statement, or "".
func usedBy(line []byte) string {
	if line[1] == '$' {
		line = bytes.TrimLeft(line[len("!$"):], " \t")
	}
	if !startsWith(line, "use") {
		return ""
	}
	line = line[len("use"):]
	if _, after, found := bytes.Cut(line, []byte("::")); found {
		line = after
	}
	line = bytes.TrimLeft(line, " \t")
	end := 0
	for end < len(line) && scan.IsNameByte(line[end]) {
		end++
	}
	return strings.ToLower(string(line[:end]))
}

func startsWith(text []byte, word string) bool {
	return len(text) >= len(word) && text[0]|0x20 == word[0] && bytes.EqualFold(text[:len(word)], []byte(word))
}

// definedBy returns the name in the module or submodule statement that a text starts with, or "" if it is none.
func definedBy(text []byte) string {
	var statement strings.Builder
	for line := range bytes.Lines(text) {
		line, _, _ = bytes.Cut(line, []byte("!"))
		line, _, _ = bytes.Cut(line, []byte(";"))
		line, continued := bytes.CutSuffix(bytes.TrimSpace(line), []byte("&"))
		statement.Write(bytes.TrimPrefix(line, []byte("&")))
		if statement.WriteByte(' '); !continued && len(line) > 0 {
			break
		}
	}
	lower := strings.ToLower(statement.String())
	if rest, isModule := strings.CutPrefix(lower, "module"); isModule {
		return nameIn(rest)
	}
	parents, name, _ := strings.Cut(strings.TrimPrefix(lower, "submodule"), ")")
	ancestor, _, _ := strings.Cut(strings.TrimLeft(parents, " \t("), ":")
	if ancestor, name = nameIn(ancestor), nameIn(name); ancestor == "" || name == "" {
		return ""
	}
	return ancestor + ":" + name
}

// nameIn returns the one name that a text holds, or "".
func nameIn(text string) string {
	name := strings.TrimSpace(text)
	for i := range len(name) {
		if !scan.IsNameByte(name[i]) {
			return ""
		}
	}
	return name
}
