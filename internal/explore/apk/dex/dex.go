// Package dex reads the classes and the code of a Dalvik executable. Types are named as in Java, such as java.lang.String[].
package dex

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/guispec/guispec/internal/explore/apk/internal/bounded"
)

// Class is a class or an interface that the file defines.
type Class struct {
	Name, Super string
	Interfaces  []string
	// Fields are the names of those it declares.
	Fields  []string
	Methods []Method
}

// Reference names a method.
type Reference struct {
	Class, Name string
	Prototype
}

// Prototype is the types of a method.
type Prototype struct {
	Result     string
	Parameters []string
	// List is the parameters with commas between them.
	List string
}

// Signature returns the name that Soot gives the method, such as <com.example.Main: void onCreate(android.os.Bundle)>.
func (r *Reference) Signature() string {
	return "<" + r.Class + ": " + r.Result + " " + r.Name + "(" + r.List + ")>"
}

// Field names a field.
type Field struct{ Class, Name string }

// Method is a method that a class declares.
type Method struct {
	*Reference
	Static bool
	// Virtual is false for static and private methods and for constructors.
	Virtual bool

	file *file
	code uint32
}

// HasCode is false for abstract and native methods.
func (m *Method) HasCode() bool { return m.code != 0 }

type file struct {
	*bounded.File
	strings, types []string
	prototypes     []Prototype
	fields         []Field
	methods        []Reference
}

const (
	newestVersion = "040"
	littleEndian  = 0x12345678
	noIndex       = 0xffffffff
	staticFlag    = 0x8
	// unfolding is generous: the tables and the decoded code of a real file take a few times its size.
	unfolding = 64
)

// Parse returns the file's classes. It keeps the data, from which Method.Decode reads.
func Parse(data []byte) ([]Class, error) {
	if len(data) < 8 || string(data[:4]) != "dex\n" {
		return nil, errors.New("it does not begin as a DEX file does")
	}
	if version := string(data[4:7]); version > newestVersion {
		return nil, fmt.Errorf("it is of DEX version %q, and guispec reads up to %s", version, newestVersion)
	}
	f := &file{File: bounded.Open(data, unfolding)}
	header := f.At(32, "the header")
	size, _, order := header.Uint32(), header.Uint32(), header.Uint32()
	if order != littleEndian {
		f.Fail("its byte order is marked %#x, and not as little-endian", order)
	}
	if int64(size) > int64(len(data)) {
		f.Fail("it is cut short: it has %d of %d bytes", len(data), size)
	}
	header = f.At(56, "the header")
	f.strings = table(f, &header, "the table of strings", 4, f.readString)
	f.types = table(f, &header, "the table of types", 4, f.readType)
	f.prototypes = table(f, &header, "the table of prototypes", 12, f.readPrototype)
	f.fields = table(f, &header, "the table of fields", 8, f.readField)
	f.methods = table(f, &header, "the table of methods", 8, f.readReference)
	classes := table(f, &header, "the table of classes", 32, f.readClass)
	if f.Err() != nil {
		return nil, f.Err()
	}
	return classes, nil
}

// table reads the table whose count and offset are next in the header.
func table[T any](f *file, header *bounded.Reader, what string, size int, read func(*bounded.Reader) T) []T {
	count := header.Uint32()
	entries := f.At(header.Uint32(), what)
	items := make([]T, entries.Count(count, size))
	for i := 0; i < len(items) && f.Err() == nil; i++ {
		items[i] = read(&entries)
	}
	return items
}

func (f *file) stringAt(index uint32) string { return bounded.Pick(f.File, f.strings, index, "string") }
func (f *file) typeAt(index uint32) string   { return bounded.Pick(f.File, f.types, index, "type") }

func (f *file) methodAt(index uint32) *Reference {
	bounded.Pick(f.File, f.methods, index, "method")
	if f.Err() != nil {
		return &Reference{}
	}
	return &f.methods[index]
}

func (f *file) readString(entry *bounded.Reader) string {
	data := f.At(entry.Uint32(), "a string")
	data.Unsigned()
	text, _, ended := bytes.Cut(data.Rest(), []byte{0})
	if !ended {
		f.Fail("the string at byte %d has no end", data.Place())
	}
	f.Spend(len(text))
	return decodeText(text)
}

// decodeText reads modified UTF-8, which writes NUL in two bytes and each half of a surrogate pair in three.
func decodeText(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	var units []uint16
	for len(text) > 0 {
		unit, size := uint16(text[0]), 1
		switch {
		case unit >= 0xe0 && len(text) >= 3:
			unit, size = unit<<12|uint16(text[1]&0x3f)<<6|uint16(text[2]&0x3f), 3
		case unit >= 0xc0 && len(text) >= 2:
			unit, size = unit&0x1f<<6|uint16(text[1]&0x3f), 2
		}
		units, text = append(units, unit), text[size:]
	}
	return string(utf16.Decode(units))
}

var primitives = map[string]string{
	"V": "void", "Z": "boolean", "B": "byte", "S": "short", "C": "char", "I": "int", "J": "long", "F": "float", "D": "double",
}

func (f *file) readType(entry *bounded.Reader) string {
	descriptor := f.stringAt(entry.Uint32())
	f.Spend(2 * len(descriptor))
	element := strings.TrimLeft(descriptor, "[")
	name, known := primitives[element]
	if !known {
		if len(element) < 3 || element[0] != 'L' || element[len(element)-1] != ';' {
			f.Fail("%.80q is not the name of a type", descriptor)
			return ""
		}
		name = strings.ReplaceAll(element[1:len(element)-1], "/", ".")
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

func (f *file) readTypes(offset uint32) []string {
	if offset == 0 {
		return nil
	}
	list := f.At(offset, "a list of types")
	types := make([]string, list.Count(list.Uint32(), 2))
	for i := range types {
		types[i] = f.typeAt(list.Uint16())
		if !f.Spend(16 + len(types[i])) {
			return nil
		}
	}
	return types
}

func (f *file) readPrototype(entry *bounded.Reader) Prototype {
	entry.Uint32()
	result, parameters := f.typeAt(entry.Uint32()), f.readTypes(entry.Uint32())
	return Prototype{Result: result, Parameters: parameters, List: strings.Join(parameters, ",")}
}

func (f *file) readField(entry *bounded.Reader) Field {
	class, _, name := entry.Uint16(), entry.Uint16(), entry.Uint32()
	return Field{Class: f.typeAt(class), Name: f.stringAt(name)}
}

func (f *file) readReference(entry *bounded.Reader) Reference {
	class, prototype, name := entry.Uint16(), entry.Uint16(), entry.Uint32()
	return Reference{Class: f.typeAt(class), Name: f.stringAt(name), Prototype: bounded.Pick(f.File, f.prototypes, prototype, "prototype")}
}

func (f *file) readClass(entry *bounded.Reader) Class {
	var words [8]uint32
	for i := range words {
		words[i] = entry.Uint32()
	}
	name, super, interfaces, members := words[0], words[2], words[3], words[6]
	class := Class{Name: f.typeAt(name), Interfaces: f.readTypes(interfaces)}
	if super != noIndex {
		class.Super = f.typeAt(super)
	}
	if members != 0 {
		f.readMembers(&class, f.At(members, "a class's list of members"))
	}
	return class
}

// readMembers reads four lists, in each of which an index is given as the step from the one before.
func (f *file) readMembers(class *Class, data bounded.Reader) {
	fields, methods := [2]uint32{data.Unsigned(), data.Unsigned()}, [2]uint32{data.Unsigned(), data.Unsigned()}
	for _, count := range fields {
		for index, left := uint32(0), data.Count(count, 2); left > 0 && f.Spend(16); left-- {
			index += data.Unsigned()
			data.Unsigned()
			class.Fields = append(class.Fields, bounded.Pick(f.File, f.fields, index, "field").Name)
		}
	}
	for list, count := range methods {
		for index, left := uint32(0), data.Count(count, 3); left > 0 && f.Spend(32); left-- {
			index += data.Unsigned()
			flags, code := data.Unsigned(), data.Unsigned()
			class.Methods = append(class.Methods, Method{
				Reference: f.methodAt(index), Static: flags&staticFlag != 0, Virtual: list == 1, file: f, code: code,
			})
		}
	}
}
