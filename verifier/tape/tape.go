// Package tape stores what one build showed for some strings, so that another can be compared with it when it no longer runs.
//
// A recording is a folder. Its index names the strings, and every other file is named by the sum of its content.
// It holds trees and pictures, and nothing that is worked out from them, so a later guispec compares it by its own rules.
package tape

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier/compare"
)

const (
	format = 1
	// IndexName is the file that makes a folder a recording.
	IndexName = "recording.json"
	// mostBytes bounds one string's file when it is unpacked.
	mostBytes = 1 << 30
)

// Index says what was recorded, and how.
type Index struct {
	Format int `json:"format"`
	// Spec is the one that started the app, relative to the folder.
	App     string    `json:"app"`
	Spec    string    `json:"spec,omitempty"`
	Device  string    `json:"device"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Looks   bool      `json:"looks"`
	// Flags are those that shape what the app shows, each with its value.
	Flags map[string]string `json:"flags,omitempty"`
	// Exploration is what the strings reached of the app, as a result holds that, if they came from exploring.
	Exploration json.RawMessage `json:"exploration,omitempty"`
	Strings     []Entry         `json:"strings"`
	// Pictures are all those that the strings name.
	Pictures []string `json:"pictures,omitempty"`
}

// Entry is one string.
type Entry struct {
	Title string `json:"title"`
	// Viewport is empty for the device's own.
	Viewport string `json:"viewport,omitempty"`
	// Events is the text of an .events file.
	Events string `json:"events"`
	File   string `json:"file"`
}

// Take is one run of a string. Each is run twice, so that its noise can be told.
type Take struct {
	Address string    `json:"address,omitempty"`
	Unique  string    `json:"unique"`
	Started time.Time `json:"started"`
	// Frames start with the launch.
	Frames []Frame `json:"frames"`
}

// Frame is what the app showed after one event.
type Frame struct {
	// IsLate says that only time has passed since the last event.
	IsLate bool `json:"late,omitempty"`
	// Tree is nil if the app has hung or died.
	Tree       *snapshot.Tree      `json:"-"`
	Happenings []compare.Happening `json:"happenings,omitempty"`
	// Picture names a screenshot of Pictured, with so many pixels for each unit of its bounds. It is empty if there is none.
	Picture  string         `json:"picture,omitempty"`
	Scale    float64        `json:"scale,omitempty"`
	Pictured *snapshot.Tree `json:"-"`
}

// Recording is a folder that is being read or written.
type Recording struct {
	Index
	Folder string
	// earlier are the files of a recording that this one replaces.
	earlier []string
}

// Is reports whether a path is the folder of a recording.
func Is(path string) bool {
	_, err := os.Stat(filepath.Join(path, IndexName))
	return err == nil
}

var namePattern = regexp.MustCompile(`^[0-9a-f]{32}\.(png|json\.gz)$`)

// Open reads a recording's index.
func Open(folder string) (*Recording, error) {
	path, opened := filepath.Join(folder, IndexName), &Recording{Folder: folder}
	text, err := textfile.ReadJSON("recording", path)
	if err != nil {
		return nil, err
	}
	switch err := json.Unmarshal(text, &opened.Index); {
	case opened.Format > format:
		return nil, fmt.Errorf("%s has format %d, and this guispec reads up to format %d: upgrade guispec", path, opened.Format, format)
	case err != nil:
		return nil, fmt.Errorf("%s is not a recording of guispec: %w", path, err)
	case opened.Format < 1 || len(opened.Strings) == 0 || slices.ContainsFunc(opened.files(), func(name string) bool { return !namePattern.MatchString(name) }):
		return nil, fmt.Errorf("%s is not a recording of guispec: it lacks its format, or the files of its strings", path)
	}
	return opened, nil
}

func (r *Recording) files() []string {
	names := slices.Clone(r.Pictures)
	for _, entry := range r.Strings {
		names = append(names, entry.File)
	}
	return names
}

// Create begins a recording. One that is in the folder stays whole until Finish.
func Create(folder string) (*Recording, error) {
	made := &Recording{Folder: folder, Index: Index{Format: format, Started: time.Now()}}
	if Is(folder) {
		earlier, err := Open(folder)
		if err != nil {
			return nil, err
		}
		made.earlier = earlier.files()
	} else if entries, _ := os.ReadDir(folder); slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !namePattern.MatchString(entry.Name()) && entry.Name()[0] != '.' }) {
		return nil, fmt.Errorf("%s has other files in it: name an empty or a new folder for the recording", folder)
	}
	return made, os.MkdirAll(folder, 0o777)
}

// Finish has write put the index in its place, and then removes what is left of the earlier recording.
func (r *Recording) Finish(write func(path string, content []byte) error) error {
	r.Ended = time.Now()
	text, err := json.MarshalIndent(r.Index, "", " ")
	if err == nil {
		err = write(filepath.Join(r.Folder, IndexName), append(text, '\n'))
	}
	if err != nil {
		return err
	}
	return r.remove(r.earlier, r.files())
}

// Abandon removes what was written for a recording that is not finished.
func (r *Recording) Abandon() error { return r.remove(r.files(), r.earlier) }

func (r *Recording) remove(names, kept []string) (err error) {
	for _, name := range names {
		if failure := error(nil); !slices.Contains(kept, name) {
			if failure = os.Remove(filepath.Join(r.Folder, name)); !errors.Is(failure, os.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}

func nameOf(content []byte, ending string) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%x%s", sum[:16], ending)
}

func (r *Recording) write(content []byte, ending string) (string, error) {
	name := nameOf(content, ending)
	if _, err := r.read(name, ending); err == nil {
		return name, nil
	}
	return name, os.WriteFile(filepath.Join(r.Folder, name), content, 0o666)
}

func (r *Recording) read(name, ending string) ([]byte, error) {
	path := filepath.Join(r.Folder, filepath.Base(name))
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the recording is not whole: %w", err)
	}
	if nameOf(content, ending) != name {
		return nil, fmt.Errorf("the recording is not whole: %s has changed since it was written", path)
	}
	return content, nil
}

// AddPicture stores a screenshot, and returns its name.
func (r *Recording) AddPicture(picture image.Image) (string, error) {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
		return "", err
	}
	name, err := r.write(encoded.Bytes(), ".png")
	if !slices.Contains(r.Pictures, name) {
		r.Pictures = append(r.Pictures, name)
	}
	return name, err
}

// Picture returns a stored screenshot.
func (r *Recording) Picture(name string) (image.Image, error) {
	content, err := r.read(name, ".png")
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(content))
}

// Add stores a string with its takes.
func (r *Recording) Add(entry Entry, takes []Take) (err error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err = errors.Join(json.NewEncoder(packer).Encode(store(takes)), packer.Close()); err == nil {
		entry.File, err = r.write(packed.Bytes(), ".json.gz")
	}
	r.Strings = append(r.Strings, entry)
	return err
}

// Takes returns those of a string. There is at least one, and each has its launch.
func (r *Recording) Takes(entry Entry) ([]Take, error) {
	content, err := r.read(entry.File, ".json.gz")
	if err != nil {
		return nil, err
	}
	var stored storedString
	unpacker, err := gzip.NewReader(bytes.NewReader(content))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unpacker, mostBytes)).Decode(&stored)
	}
	var takes []Take
	if err == nil {
		takes, err = stored.takes()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a recorded string: %w", filepath.Join(r.Folder, entry.File), err)
	}
	return takes, nil
}
