package apk

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
)

// What is read of an APK may unpack to so many times the file's size, and to so many bytes in one entry and in all.
const (
	mostUnpacking = 100
	mostEntry     = 256 << 20
	mostUnpacked  = 1 << 30
)

type archive struct {
	entries   map[string]*zip.File
	allowance uint64
}

func openArchive(file io.ReaderAt, size int64) (*archive, error) {
	reader, err := zip.NewReader(file, size)
	// Nothing is extracted, so the paths of entries are harmless.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("it is not an APK, or is cut short: %w", err)
	}
	a := &archive{entries: map[string]*zip.File{}, allowance: min(mostUnpacking*uint64(size)+4<<20, mostUnpacked)}
	for _, entry := range reader.File {
		if a.has(entry.Name) {
			return nil, fmt.Errorf("%s: the archive has two entries of that name", entry.Name)
		}
		a.entries[entry.Name] = entry
	}
	return a, nil
}

func (a *archive) has(name string) bool { return a.entries[name] != nil }

func (a *archive) read(name string) ([]byte, error) {
	entry := a.entries[name]
	if entry == nil {
		return nil, errors.New("the archive has no such entry")
	}
	if most := min(a.allowance, mostEntry); entry.UncompressedSize64 > most {
		return nil, fmt.Errorf("it is said to unpack to %d bytes, and the limit for this APK is %d", entry.UncompressedSize64, most)
	}
	a.allowance -= entry.UncompressedSize64
	content, err := entry.Open()
	if err == nil {
		defer content.Close()
		// The stated size allocates nothing: the reader fails at the first byte beyond it.
		var data []byte
		if data, err = io.ReadAll(content); err == nil {
			return data, nil
		}
	}
	return nil, fmt.Errorf("it cannot be unpacked: %w", err)
}

// parseEntry reads an entry with a parser, and names the entry in any error.
func parseEntry[T any](a *archive, name string, parse func([]byte) (T, error)) (parsed T, err error) {
	data, err := a.read(name)
	if err == nil {
		parsed, err = parse(data)
	}
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}
