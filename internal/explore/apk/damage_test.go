package apk

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/explore/apk/resource"
)

type files map[string][]byte

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unpack(t testing.TB, path string) files {
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer archive.Close()
	entries := files{}
	for _, entry := range archive.File {
		entries[entry.Name], err = fs.ReadFile(archive, entry.Name)
		check(t, err)
	}
	return entries
}

// with returns the files with one replaced, or without it if there is no content.
func (f files) with(name string, content []byte) files {
	changed := maps.Clone(f)
	changed[name] = content
	if content == nil {
		delete(changed, name)
	}
	return changed
}

func (f files) patched(name string, offset, number uint32) files {
	content := slices.Clone(f[name])
	binary.LittleEndian.PutUint32(content[offset:], number)
	return f.with(name, content)
}

func (f files) pack(t testing.TB, method uint16) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		check(t, err)
		_, err = entry.Write(f[name])
		check(t, err)
	}
	check(t, archive.Close())
	return packed.Bytes()
}

// overlapping returns a DEX file whose many strings are all one long one.
func overlapping(original []byte) []byte {
	const count = 20_000
	data := append(slices.Clone(original), "\x01"+strings.Repeat("x", count)+"\x00"...)
	binary.LittleEndian.PutUint32(data[56:], count)
	binary.LittleEndian.PutUint32(data[60:], uint32(len(data)))
	return append(data, bytes.Repeat(binary.LittleEndian.AppendUint32(nil, uint32(len(original))), count)...)
}

func TestDamageIsNamed(t *testing.T) {
	good := unpack(t, plainApp)
	stored := func(f files) []byte { return f.pack(t, zip.Store) }
	replaced := func(name, old, changed string) []byte {
		return stored(good.with(name, bytes.Replace(good[name], []byte(old), []byte(changed), 1)))
	}
	const manifest, code, table, layout = "AndroidManifest.xml", "classes2.dex", "resources.arsc", "res/layout/footer.xml"
	// orInt is the instruction or-int/lit8 in Rules.to, and a goto back to it.
	const orInt = "\xde\x03\x03\x01\x28\xfe"
	for want, data := range map[string][]byte{
		"it is not an APK, or is cut short":                        stored(good)[:3000],
		"it is an app bundle":                                      stored(files{"BundleConfig.pb": {1}}),
		manifest + ": the archive has no such entry":               stored(good.with(manifest, nil)),
		manifest + ": it does not begin as Android's binary XML":   stored(good.with(manifest, []byte("<manifest/>"))),
		manifest + ": it does not begin with a <manifest>":         stored(good.with(manifest, good[layout])),
		manifest + ": a pool of strings at byte 36 needs 85899345": stored(good.patched(manifest, 16, 1<<31)),
		manifest + ": the chunk at byte 8 is said to have 0 bytes": stored(good.patched(manifest, 12, 0)),
		"classes.dex: the archive has no such entry":               stored(good.with("classes.dex", nil)),
		"classes.dex: the archive has two entries":                 bytes.ReplaceAll(stored(good.with("classes.dey", []byte{1})), []byte(".dey"), []byte(".dex")),
		code + ": it cannot be unpacked: zip: checksum error":      bytes.Replace(stored(good), []byte("greet"), []byte("great"), 1),
		code + ": it is said to unpack to 16777216 bytes":          good.with(code, make([]byte, 16<<20)).pack(t, zip.Deflate),
		code + ": it does not begin as a DEX file":                 stored(good.with(code, []byte("text"))),
		code + `: it is of DEX version "099"`:                      replaced(code, "035", "099"),
		code + ": it is cut short: it has 200 of":                  stored(good.with(code, good[code][:200])),
		code + ": the table of strings at byte 112 needs 17179869": stored(good.patched(code, 56, 1<<32-1)),
		code + ": the table of classes is said to begin at byte":   stored(good.patched(code, 100, 1<<30)),
		code + ": it refers to string":                             stored(good.patched(code, 56, 1)),
		code + ": its entries overlap":                             stored(good.with(code, overlapping(good[code]))),
		code + ": " + rules + ": the opcode 0x3e at 0008":          replaced(code, orInt, "\x3e"+orInt[1:]),
		code + ": " + rules + ": it jumps to 0009":                 replaced(code, orInt, orInt[:5]+"\xff"),
		table + ": a chunk at byte 0 needs":                        stored(good.with(table, good[table][:100])),
		layout + ": the archive has no such entry":                 stored(good.with(layout, nil)),
		layout + ": it has no element":                             stored(good.patched(layout, 4, 8)),
	} {
		path := filepath.Join(t.TempDir(), "app.apk")
		check(t, os.WriteFile(path, data, 0o666))
		if _, err := Read(path); err == nil || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestAnalysisStopsWhenItsBudgetIsSpent(t *testing.T) {
	data := unpack(t, loggedApp).pack(t, zip.Store)
	for left := int64(1); left < 50_000; left += 997 {
		if _, err := read(bytes.NewReader(data), int64(len(data)), left); err == nil || !strings.Contains(err.Error(), "too large to build") {
			t.Fatalf("with a budget of %d the error is %v", left, err)
		}
	}
}

// readAny wants a graph, or an error that begins as given.
func readAny(t *testing.T, data []byte, beginnings ...string) {
	app, err := read(bytes.NewReader(data), int64(len(data)), 1<<24)
	if err == nil && app.Graph == nil {
		t.Fatal("there is neither a graph nor an error")
	}
	if err != nil && !slices.ContainsFunc(beginnings, func(beginning string) bool { return strings.HasPrefix(err.Error(), beginning) }) {
		t.Fatalf("the error is %v, and should begin with one of %q", err, beginnings)
	}
}

// fuzzEntry puts the input in a whole app, so that what a parser accepts goes through the analysis as well.
func fuzzEntry(f *testing.F, name string, blamed string, seeds ...string) {
	good := unpack(f, loggedApp)
	for _, seed := range append(seeds, name) {
		f.Add(good[seed])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		readAny(t, good.with(name, data).pack(t, zip.Store), blamed, "its code and layouts unfold")
	})
}

func FuzzDEX(f *testing.F)      { fuzzEntry(f, "classes.dex", "classes.dex: ", "classes2.dex") }
func FuzzManifest(f *testing.F) { fuzzEntry(f, "AndroidManifest.xml", "AndroidManifest.xml: ") }
func FuzzLayout(f *testing.F) {
	fuzzEntry(f, "res/layout/main.xml", "res/layout/main.xml: ", "res/menu/options.xml")
}

// A table that is changed may name any entry as a layout, so any may be blamed.
func FuzzTable(f *testing.F) { fuzzEntry(f, "resources.arsc", "") }

func FuzzArchive(f *testing.F) {
	f.Add(unpack(f, plainApp).pack(f, zip.Deflate))
	f.Fuzz(func(t *testing.T, data []byte) { readAny(t, data, "") })
}

// The tool that builds the test's app writes none of the newer encodings.
func TestTableEncodings(t *testing.T) {
	join := func(parts ...any) (data []byte) {
		for _, part := range parts {
			var err error
			data, err = binary.Append(data, binary.LittleEndian, part)
			check(t, err)
		}
		return data
	}
	chunk := func(kind uint16, header, body []byte) []byte {
		return join(kind, uint16(8+len(header)), uint32(8+len(header)+len(body)), header, body)
	}
	pool := func(text string) []byte {
		return chunk(1, join([]uint32{1, 0, 0x100, 32, 0}), join(uint32(0), []byte{byte(len(text)), byte(len(text))}, []byte(text+"\x00")))
	}
	full, compact := join([]uint16{8, 0}, uint32(0), []byte{8, 0, 0, 3}, uint32(0)), join([]uint16{0, 0x0308}, uint32(0))
	for name, test := range map[string]struct {
		flags          byte
		count          uint32
		offsets, entry []byte
	}{
		"dense":   {0, 2, join([]uint32{0xffffffff, 0}), full},
		"sparse":  {1, 1, join([]uint16{1, 0}), full},
		"short":   {2, 2, join([]uint16{0xffff, 0}), full},
		"compact": {2, 2, join([]uint16{0xffff, 0}), compact},
	} {
		types, names := pool("layout"), pool("main")
		list := chunk(0x201, join([]byte{1, test.flags, 0, 0}, test.count, uint32(20+len(test.offsets))), join(test.offsets, test.entry))
		pack := chunk(0x200, join(uint32(0x7f), make([]byte, 256), []uint32{288, 0, uint32(288 + len(types)), 0, 0}), join(types, names, list))
		table, err := resource.ParseTable(chunk(2, join(uint32(1)), join(pool("res/a.xml"), pack)))
		check(t, err)
		expect(t, name, table, resource.Table{0x7f010001: {Type: "layout", Name: "main", Values: []resource.Value{{Text: "res/a.xml"}}}})
	}
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		mustRead(b, loggedApp)
	}
}
