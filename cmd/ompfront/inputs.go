package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

// inputFlags says which files to read, and how. Every command that reads source embeds it.
type inputFlags struct {
	Paths           []string    `arg:"" optional:"" name:"path" help:"Files, folders, or - for standard input (default: the working folder)."`
	Define          []string    `short:"D" sep:"none" group:"Reading" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Undefine        []string    `short:"U" sep:"none" group:"Reading" placeholder:"NAME" help:"Take a macro to be undefined."`
	Include         []string    `short:"I" sep:"none" group:"Reading" placeholder:"DIR" help:"Look for headers in this folder."`
	CompileCommands string      `short:"p" group:"Reading" placeholder:"FILE" help:"Take each file's flags from this compile_commands.json, or from the one in this folder."`
	Lang            source.Lang `group:"Reading" placeholder:"LANG" help:"Read every file as c, c++, fortran or fortran-fixed."`
	FixedLineLength int         `group:"Reading" placeholder:"N" help:"Read fixed-form Fortran up to this column, not 72."`
	Exclude         []string    `sep:"none" group:"Reading" placeholder:"GLOB" help:"Skip the files and folders that match."`
}

// inputs turns the flags into each file's settings.
type inputs struct {
	flags  *inputFlags
	disk   disk
	loader *parser.Loader
}

func newInputs(flags *inputFlags) (*inputs, error) {
	for _, pattern := range flags.Exclude {
		if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return nil, fmt.Errorf("--exclude %s: a bracket or brace is not closed", pattern)
		}
	}
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	in := &inputs{flags: flags, disk: disk{cwd: cwd, root: filepath.VolumeName(cwd) + string(filepath.Separator)}}
	in.loader = &parser.Loader{FS: os.DirFS(in.disk.root), Name: in.disk.display}
	return in, nil
}

func (in *inputs) excluded(name string) bool {
	return len(in.flags.Exclude) > 0 && matchesAny(in.flags.Exclude, filepath.Clean(name))
}

// matchesAny reports whether a pattern matches the path, its end, or a folder in it.
func matchesAny(patterns []string, name string) bool {
	name = filepath.ToSlash(name)
	for _, pattern := range patterns {
		pattern = filepath.ToSlash(filepath.Clean(pattern))
		if !strings.HasPrefix(pattern, "/") {
			pattern = "**/" + pattern
		}
		if doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name) {
			return true
		}
	}
	return false
}

// settle gives a unit its parser options.
func (in *inputs) settle(u *unit) error {
	u.path = in.disk.path(u.name)
	u.options = parser.Options{
		Lang: in.flags.Lang, Defines: in.flags.Define, Undefines: in.flags.Undefine, IncludeDirs: in.disk.paths(in.flags.Include),
		Root: in.disk.path("."), FixedLineLength: in.flags.FixedLineLength, OnlyOpenMP: true,
	}
	return nil
}

// disk turns the system's file names into those of an fs.FS at the root, and back.
type disk struct{ cwd, root string }

func (d disk) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.cwd, name)
}

// path returns "" for a name on another volume.
func (d disk) path(name string) string {
	rest, ok := strings.CutPrefix(d.abs(name), d.root)
	switch {
	case !ok:
		return ""
	case rest == "":
		return "."
	}
	return filepath.ToSlash(rest)
}

func (d disk) paths(names []string) []string {
	var paths []string
	for _, name := range names {
		if path := d.path(name); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// display names a header from the working folder if it lies below that.
func (d disk) display(path string) string {
	name := filepath.Join(d.root, filepath.FromSlash(path))
	if rel, err := filepath.Rel(d.cwd, name); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}
