package files

import (
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/ompfront/ompfront/internal/limit"
)

// remembered holds what one run has read from the disk. A run asks for a file as a source, as a header or a module,
// and for each table of its index, and it lists each folder for each of those.
type remembered struct {
	folders sync.Map // from a name to its entries
	texts   sync.Map // from a name to its text
	bytes   atomic.Int64
}

// mostRemembered bounds the bytes of the texts that a run holds. Further files are read each time.
const mostRemembered = 48 << 20

// Remembering returns the same files, of which each is read once if there is room. It does not see later changes.
func (s System) Remembering() System {
	s.remembered = new(remembered)
	return s
}

// text returns the file of that name if it has been read, and otherwise nil.
func (r *remembered) text(name string) *textFile {
	if r != nil {
		if text, known := r.texts.Load(name); known {
			return newTextFile(name, text.(string))
		}
	}
	return nil
}

func (r *remembered) open(name string) (fs.File, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	} else if r == nil || r.bytes.Load() >= mostRemembered {
		return f, nil
	}
	// The size of what is no regular file says nothing, and nor does that of the endless files of /proc.
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > mostRemembered {
		return f, nil
	}
	defer f.Close()
	text, err := limit.Read(f, limit.FileBytes)
	if err != nil {
		return nil, err
	}
	r.bytes.Add(int64(len(text)))
	r.texts.Store(name, text)
	return newTextFile(name, text), nil
}

func (r *remembered) readDir(name string) ([]fs.DirEntry, error) {
	if r == nil {
		return os.ReadDir(name)
	} else if entries, known := r.folders.Load(name); known {
		return entries.([]fs.DirEntry), nil
	}
	entries, err := os.ReadDir(name)
	if err == nil {
		r.folders.Store(name, entries[:len(entries):len(entries)])
	}
	return entries[:len(entries):len(entries)], err
}
