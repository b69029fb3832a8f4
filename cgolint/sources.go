package cgolint

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/ompfront/ompfront/source"
)

// sourcesOf returns the package's preambles and other source files. Files that build constraints leave out count
// too, as every #if arm does, and as all cgo files are left out when there is no C compiler.
func sourcesOf(pass *analysis.Pass) (files []*source.File, flags cgoFlags, err error) {
	flags = cgoFlags{}
	others, cgoDir := slices.Concat(pass.OtherFiles, pass.IgnoredFiles), ""
	for _, name := range slices.Concat(goFilesOf(pass), pass.IgnoredFiles) {
		if filepath.Ext(name) != ".go" {
			continue
		}
		content, err := read(pass, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a //line directive may name any file
			return nil, nil, err
		}
		if text := preamble(content); text != nil {
			files, cgoDir = append(files, source.NewFile(name, flags.take(text), source.C)), filepath.Dir(name)
		}
	}
	if cgoDir != "" { // go vet does not name the files that cgo compiles
		others = filesIn(cgoDir)
	}
	for _, name := range others {
		if _, isSource := source.LangOf(name); isSource {
			content, err := read(pass, name)
			if err != nil {
				return nil, nil, err
			}
			files = append(files, source.NewFile(name, string(content), 0))
		}
	}
	return files, flags, nil
}

// filesIn lists the regular files that the go command would look at.
func filesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && strings.IndexAny(entry.Name(), "._") != 0 {
			names = append(names, name)
		}
	}
	return names
}

// goFilesOf names the Go files as they were written. What cgo makes of one points back to it by a //line directive.
func goFilesOf(pass *analysis.Pass) []string {
	var names []string
	for _, file := range pass.Files {
		if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return importsC(spec) || spec.Path.Value == `"unsafe"` // cgo turns the one into the other
		}) {
			names = append(names, pass.Fset.Position(file.Package).Filename)
		}
	}
	return names
}

// read prefers the driver's view of a file, which the originals of cgo's output are not part of.
func read(pass *analysis.Pass, name string) ([]byte, error) {
	if pass.ReadFile != nil {
		if content, err := pass.ReadFile(name); err == nil {
			return content, nil
		}
	}
	return os.ReadFile(name)
}

// preamble returns a Go file with all but the C code of its preambles blanked, so that each byte keeps its place.
// It returns nil if the file does not import "C".
func preamble(content []byte) (text []byte) {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, "", string(content), parser.ImportsOnly|parser.ParseComments) // the compiler reports any error
	if !slices.ContainsFunc(file.Imports, importsC) {
		return nil
	}
	text = bytes.Clone(content)
	blank(text)
	for _, comment := range preambleComments(file) {
		start := fset.PositionFor(comment.Slash, false).Offset + len("//")
		closer := "\n"
		if strings.HasPrefix(comment.Text, "/*") {
			closer = "*/"
		}
		code, _, _ := bytes.Cut(content[start:], []byte(closer)) // comment.Text lacks any carriage returns
		copy(text[start:], code)
	}
	return text
}

func importsC(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }

func preambleComments(file *ast.File) (comments []*ast.Comment) {
	for _, decl := range file.Decls {
		imports, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range imports.Specs {
			spec, ok := spec.(*ast.ImportSpec)
			if !ok || !importsC(spec) {
				continue
			}
			if spec.Doc != nil {
				comments = append(comments, spec.Doc.List...)
			} else if imports.Doc != nil && len(imports.Specs) == 1 {
				comments = append(comments, imports.Doc.List...)
			}
		}
	}
	return comments
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// cgoFlags holds the flags of #cgo lines, by what stands before the colon.
type cgoFlags map[string]string

// take notes the #cgo lines of a preamble, and returns it without them.
func (f cgoFlags) take(text []byte) string {
	for line := range bytes.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(string(line)), "#cgo"); ok {
			verb, flags, _ := strings.Cut(rest, ":")
			f[strings.TrimSpace(verb)] += " " + flags
			blank(line)
		}
	}
	return string(text)
}

func (f cgoFlags) of(lang source.Lang) string {
	verb := "FFLAGS"
	switch lang {
	case source.C:
		verb = "CFLAGS"
	case source.CPP:
		verb = "CXXFLAGS"
	}
	return strings.ReplaceAll(f["CPPFLAGS"]+f[verb], "${SRCDIR}", ".")
}
