// Package project opens a tree of sources as the ompfront command does: it finds the files, gives each its
// settings from .ompfront.toml and compile_commands.json, parses them, and writes them back safely.
//
// Call [Open] or [OpenFS] first. [Project.Files] then yields the parsed files, and [Map] works on them in parallel.
// Neither keeps anything. An editor instead asks [Project.File] for the files that it shows, and reports each change
// through [Project.SetText] or [Project.Forget].
//
// A file's name is absolute, or relative to the folder that was opened.
package project

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/project/internal/files"
	"github.com/ompfront/ompfront/project/internal/walk"
	"github.com/ompfront/ompfront/source"
)

// Options holds what the command takes as flags. They go before a file's compile command, and that before its
// configuration. The zero value leaves everything to those two.
type Options struct {
	Defines, Undefines []string // as for -D and -U
	IncludeDirs        []string
	CompileCommands    string // a compile_commands.json, or its folder
	// CompilerFlags is a compile command's flags for every file, written as for a shell. It replaces any database.
	CompilerFlags   string
	Lang            source.Lang
	FixedLineLength int
	Std             directives.Version
	AnyVersion      bool // pass over the configuration's std, and read the syntax of every version
	// AllCode asks for all host code. Without it, functions that have no bearing on a directive may be left out.
	AllCode bool

	Exclude  []string // patterns of the files and folders that a walk skips
	NoIgnore bool     // also walk what git ignores, hidden folders and caches

	Stdin io.Reader // if not nil, the name "-" stands for it
	// Remark, if not nil, is told of what is passed over without being a failure, such as a link that leads nowhere
	// or a compile database that matches no file. The goroutine that ranges over the files calls it.
	Remark func(error)
	// PassedOver, if not nil, is told at the end of a walk how many files in the folders that it read were left out,
	// whether by their extension, as binary, as ignored or as excluded. Hidden files do not count.
	PassedOver func(files int)
	Logger     *slog.Logger // as in [parser.Options]
}

func (o Options) validate() error {
	for _, pattern := range o.Exclude {
		if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return fmt.Errorf("--exclude %s: a bracket or brace is not closed", pattern)
		}
	}
	for _, macro := range slices.Concat(o.Defines, o.Undefines) {
		if tokens := scan.Tokens(nil, macroName(macro), 0, source.C); len(tokens) != 1 || tokens[0].Kind != source.Ident {
			return fmt.Errorf("-D and -U want the name of a macro, found %q", macro)
		}
	}
	if n := o.FixedLineLength; n != 0 && n < scan.FixedWidth {
		return fmt.Errorf("--fixed-line-length %d: want %d or more", n, scan.FixedWidth)
	}
	return nil
}

// Project is a tree of sources. It is safe for parallel use. The zero value has no files but those of SetText.
type Project struct {
	options Options
	files   files.System

	mu       sync.Mutex
	settings *settings
	tables   *memo[*tables]       // of the kept files, by root
	kept     map[string]*keptFile // by absolute name
}

// Open opens the project around a folder. The folder need not be the project's root.
func Open(dir string, opts Options) (*Project, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	abs := files.Disk(cwd).Abs(dir)
	if _, err := os.Stat(abs); err != nil {
		return nil, err
	}
	return open(files.Disk(abs), opts)
}

// OpenFS opens a project that lies wholly in fsys. Its files cannot be saved, and links to folders are not followed.
func OpenFS(fsys fs.FS, opts Options) (*Project, error) { return open(files.Of(fsys), opts) }

func open(system files.System, opts Options) (*Project, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	p := &Project{options: opts, files: system}
	if opts.CompileCommands != "" {
		if _, err := p.current().database(opts.CompileCommands); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// current returns the settings as they now stand. Each method calls it first, since it readies the zero Project.
func (p *Project) current() *settings {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.files.Dir == "" {
		p.files = files.Of(nil)
	}
	if p.settings == nil {
		p.settings, p.kept = &settings{Options: p.options, files: p.files.Recording()}, map[string]*keptFile{}
		p.tables = new(memo[*tables])
	}
	return p.settings
}

// Config returns the configuration of the files in a folder. Its error is a [*ConfigError].
func (p *Project) Config(dir string) (*Config, error) {
	s := p.current()
	return s.config(s.files.Abs(dir))
}

// newLoader returns the loader through which a parse sees all other files.
func newLoader(system files.System, s *settings) *parser.Loader {
	loader := &parser.Loader{FS: system, IndexFS: system.Unrecorded(), Name: system.Display}
	loader.OptionsOf = func(path string) (options parser.Options) {
		// A broken configuration is reported with the files under it.
		if c, err := s.config(filepath.Dir(system.Name(path))); err == nil {
			command, _ := s.command(system.Name(path), c)
			options = s.parserOptions(command, c)
		}
		return options
	}
	loader.Ignored = func(path string) bool {
		c, err := s.config(filepath.Dir(system.Name(path)))
		return err == nil && s.skips(system, c.Root, system.Name(path))
	}
	return loader
}

// keptFile is a file that [Project.File] was asked for. It has a loader of its own, so that the record of what that
// has read is just what the file depends on. The loader outlives changes to the file's own text.
type keptFile struct {
	name    string // as it was first asked for
	indexes *indexes
	files   files.System
	loader  *parser.Loader
	parsed  *File // nil if it must be parsed again
}

// File returns one parsed file, even if a walk would skip it. The tree is kept until [Project.SetText] or
// [Project.Forget] tells of a change that bears on it.
func (p *Project) File(ctx context.Context, name string) (*File, error) {
	abs := p.current().files.Abs(name)
	p.mu.Lock()
	k, s := p.kept[abs], p.settings
	if k == nil {
		k = p.keep(abs, name)
	}
	f := k.parsed
	p.mu.Unlock()
	if f != nil {
		return f, nil
	}
	entry := walk.Named(p.files, k.name)
	f, err := p.prepare(ctx, s, p.files, k.loader, k.indexes, entry)
	if err == nil {
		f, err = f.parse(ctx, f.saved)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	k.parsed = f // a change in the meantime has replaced k
	return f, blame(entry, err)
}

func (p *Project) keep(abs, name string) *keptFile {
	system := p.files.Recording()
	own := &indexes{tables: p.tables, indexUse: indexUse{system, mostBytesOfKeptFile}}
	p.kept[abs] = &keptFile{name: name, files: system, loader: newLoader(system, p.settings), indexes: own}
	return p.kept[abs]
}

// SetText gives a file unsaved text, which is read in place of the saved one from now on. The file may be a source,
// a header or a configuration, and need not exist. SetText drops the trees of [Project.File] that depended on the old
// text, and returns the names of their files, sorted.
func (p *Project) SetText(name, text string) (stale []string) {
	abs := p.current().files.Abs(name)
	p.files.SetText(abs, text)
	return p.invalidate(abs)
}

// Forget drops a file's unsaved text and its tree. Call it too when the saved file has changed, come or gone. The
// result is as for [Project.SetText].
func (p *Project) Forget(name string) (stale []string) {
	abs := p.current().files.Abs(name)
	p.files.DropText(abs)
	stale = p.invalidate(abs)
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.kept, abs)
	return stale
}

// Changed looks at the disk, and returns the absolute names of the files that have changed, come or gone since the
// settings or a tree of [Project.File] read them. It is for an editor that is not told of such changes: pass each name
// to [Project.Forget].
func (p *Project) Changed() []string {
	records := []files.System{p.current().files}
	p.mu.Lock()
	for _, k := range p.kept {
		records = append(records, k.files)
	}
	p.mu.Unlock()
	return files.Changed(records...)
}

// invalidate drops all that was computed from a file.
func (p *Project) invalidate(changed string) (stale []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isSetting := p.settings.files.DependsOn(changed)
	if isSetting {
		p.settings = &settings{Options: p.options, files: p.files.Recording()}
	}
	renewsAll := isSetting || !p.updateTables(changed)
	if renewsAll {
		p.tables = new(memo[*tables])
	}
	for abs, k := range p.kept {
		switch {
		case renewsAll || k.files.DependsOn(changed) || k.loader.IndexIsStale(p.files.Path(changed)):
			p.keep(abs, k.name)
		case abs == changed:
			p.kept[abs] = &keptFile{name: k.name, files: k.files, loader: k.loader, indexes: k.indexes}
		default:
			continue
		}
		stale = append(stale, k.name)
	}
	slices.Sort(stale)
	return stale
}
