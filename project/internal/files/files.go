// Package files gives a project one view of its files, whether they are on disk, in an fs.FS or not yet saved.
//
// A name is the operating system's, and unless said otherwise it is absolute and clean. A path is that of an fs.FS.
package files

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

const separator = string(filepath.Separator)

// System is a file system with a working folder. As an fs.FS, it starts at the root of that folder's volume.
type System struct {
	Dir string // the working folder

	root       string
	base       fs.FS       // nil for the disk
	unsaved    *sync.Map   // from a name to its text
	reads      *reads      // nil if they are not recorded
	remembered *remembered // nil unless it is that of one run
}

// Disk returns the disk's files.
func Disk(dir string) System {
	return System{Dir: dir, root: filepath.VolumeName(dir) + separator, unsaved: new(sync.Map)}
}

// Of returns the files of fsys, which may be nil. Its root is the working folder.
func Of(fsys fs.FS) System {
	if fsys == nil {
		fsys = embed.FS{}
	}
	return System{Dir: separator, root: separator, base: fsys, unsaved: new(sync.Map)}
}

// OnDisk reports whether the names are those of real files.
func (s System) OnDisk() bool { return s.base == nil }

// Open implements [fs.FS].
func (s System) Open(path string) (fs.File, error) {
	if file := s.look(path); file != nil {
		return file, nil
	} else if s.OnDisk() {
		return s.remembered.open(s.Name(path))
	}
	return s.base.Open(path)
}

// Stat implements [fs.StatFS].
func (s System) Stat(path string) (fs.FileInfo, error) {
	if file := s.look(path); file != nil {
		return file, nil
	} else if s.OnDisk() {
		return os.Stat(s.Name(path))
	}
	return fs.Stat(s.base, path)
}

// ReadDir implements [fs.ReadDirFS].
func (s System) ReadDir(path string) (entries []fs.DirEntry, err error) {
	if s.OnDisk() {
		entries, err = s.remembered.readDir(s.Name(path))
	} else {
		entries, err = fs.ReadDir(s.base, path)
	}
	return s.listed(s.Name(path), entries), err
}

// At returns the file system that holds a name, and the name's path in it.
func (s System) At(name string) (fs.FS, string) {
	s.root = filepath.VolumeName(name) + separator
	return s, s.Path(name)
}

// Has reports whether a folder has an entry, be it a link that leads nowhere.
func (s System) Has(dir, entry string) bool {
	name := filepath.Join(dir, entry)
	_, err := fs.Stat(s.At(name))
	if err != nil && s.OnDisk() {
		_, err = os.Lstat(name)
	}
	return err == nil
}

// Read is [limit.Read] for a file. Its error does not name the file.
func (s System) Read(name string, most int64) (string, error) {
	fsys, path := s.At(name)
	f, err := fsys.Open(path)
	if err != nil {
		return "", Cause(err)
	}
	defer f.Close()
	text, err := limit.Read(f, most)
	return text, Cause(err)
}

// ReadText returns the text of a file of settings, decoded as source is and without a byte order mark. It refuses
// what is not a regular file, since a pipe could wait for ever.
func (s System) ReadText(name string, most int64) (string, error) {
	if info, err := fs.Stat(s.At(name)); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("this is not a regular file")
	}
	content, err := s.Read(name, most)
	if int64(len(content)) > most {
		return "", fmt.Errorf("the file is larger than %d MiB", most>>20)
	}
	return strings.TrimPrefix(source.NewFile(name, content, source.C).Text(), scan.BOM), err
}

// Cause returns an error without the name of the file that it is about.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Real returns a name with its links resolved. One that cannot be resolved, as in an fs.FS, stays as it is.
func (s System) Real(name string) string {
	if s.OnDisk() {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return resolved
		}
	}
	return name
}

// Abs makes any name absolute and clean. Cleaning alone would mistake a ".." after a link, also one in the working
// folder's name: it leads to the parent of the link's target.
func (s System) Abs(name string) string {
	switch {
	case filepath.IsAbs(name):
	case runtime.GOOS == "windows" && name != "" && os.IsPathSeparator(name[0]): // from the root of the volume
		name = s.root + name[1:]
	default:
		name = s.Dir + "/" + name
	}
	if up := strings.LastIndex(name+"/", "/../"); up >= 0 && runtime.GOOS != "windows" { // Windows cleans first
		up += len("/..")
		if dir := s.Real(name[:up]); dir != s.Real(filepath.Clean(name[:up])) {
			name = dir + name[up:]
		}
	}
	return filepath.Clean(name)
}

// Name returns the name of a path.
func (s System) Name(path string) string {
	if path == "." {
		return s.root
	}
	return s.root + filepath.FromSlash(path)
}

// Path returns the path of a name, or "" for one on another volume.
func (s System) Path(name string) string {
	if len(name) < len(s.root) || !strings.EqualFold(name[:len(s.root)], s.root) { // a drive's letter has no case
		return ""
	}
	return cmp.Or(filepath.ToSlash(name[len(s.root):]), ".")
}

// Paths returns the paths of any names, less those on another volume.
func (s System) Paths(names []string) (paths []string) {
	for _, name := range names {
		if path := s.Path(s.Abs(name)); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Display names a path from the working folder if it lies below that.
func (s System) Display(path string) string {
	name := s.Name(path)
	if name != s.Dir && Within(name, s.Dir) {
		return strings.TrimPrefix(name[len(s.Dir):], separator)
	}
	return name
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, separator)+separator)
}

// Join returns a name that may be relative to dir as one that is not.
func Join(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// Below returns the files below a folder.
func (s System) Below(dir string) fs.FS {
	if s.OnDisk() {
		return os.DirFS(dir)
	}
	below, _ := fs.Sub(s.At(dir)) // the path is valid
	return below
}
