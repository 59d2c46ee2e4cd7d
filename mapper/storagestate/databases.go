package storagestate

import (
	"encoding/json"
	"fmt"
)

// Database is one of IndexedDB.
type Database struct {
	Name    string  `json:"name"`
	Version int64   `json:"version"`
	Stores  []store `json:"stores"`
}

type keyed struct {
	Name         string   `json:"name"`
	KeyPath      *string  `json:"keyPath,omitempty"`
	KeyPathArray []string `json:"keyPathArray,omitempty"`
}

type store struct {
	keyed
	AutoIncrement bool     `json:"autoIncrement"`
	Indexes       []index  `json:"indexes"`
	Records       []record `json:"records"`
}

type index struct {
	keyed
	MultiEntry bool `json:"multiEntry"`
	Unique     bool `json:"unique"`
}

// record has its key and its value as JSON, or encoded where JSON cannot hold them.
type record struct {
	Key          json.RawMessage `json:"key,omitempty"`
	KeyEncoded   json.RawMessage `json:"keyEncoded,omitempty"`
	Value        json.RawMessage `json:"value,omitempty"`
	ValueEncoded json.RawMessage `json:"valueEncoded,omitempty"`
}

// Packed is an origin's storage as the page's agent saves and restores it.
type Packed struct {
	Local     [][2]string      `json:"local"`
	Session   [][2]string      `json:"session"`
	Databases []packedDatabase `json:"databases"`
}

type packedDatabase struct {
	Name    string        `json:"name"`
	Version int64         `json:"version"`
	Stores  []packedStore `json:"stores"`
}

type packedStore struct {
	Name          string        `json:"name"`
	KeyPath       any           `json:"keyPath"`
	AutoIncrement bool          `json:"autoIncrement"`
	Indexes       []packedIndex `json:"indexes"`
	Keys          []any         `json:"keys"`
	Values        []any         `json:"values"`
}

type packedIndex struct {
	Name       string `json:"name"`
	KeyPath    any    `json:"keyPath"`
	Unique     bool   `json:"unique"`
	MultiEntry bool   `json:"multiEntry"`
}

func (k keyed) path() any {
	switch {
	case k.KeyPathArray != nil:
		return k.KeyPathArray
	case k.KeyPath != nil:
		return *k.KeyPath
	}
	return nil
}

func keyedBy(name string, path any) keyed {
	made := keyed{Name: name}
	switch path := path.(type) {
	case string:
		made.KeyPath = &path
	case []any:
		for _, part := range path {
			made.KeyPathArray = append(made.KeyPathArray, fmt.Sprint(part))
		}
	}
	return made
}

func (r record) packed() (key, value any, err error) {
	if key, err = pack(r.Key, r.KeyEncoded); err == nil {
		value, err = pack(r.Value, r.ValueEncoded)
	}
	return key, value, err
}

// Packed returns what the agent restores.
func (o Origin) Packed() (Packed, error) {
	packed := Packed{[][2]string{}, [][2]string{}, []packedDatabase{}}
	for _, item := range o.LocalStorage {
		packed.Local = append(packed.Local, [2]string{item.Name, item.Value})
	}
	for _, database := range o.IndexedDB {
		if database.Version < 1 {
			return packed, fmt.Errorf("the database %q of %s needs a version of at least 1", database.Name, o.Origin)
		}
		stores := []packedStore{}
		for _, given := range database.Stores {
			made := packedStore{given.Name, given.path(), given.AutoIncrement, []packedIndex{}, []any{}, []any{}}
			for _, index := range given.Indexes {
				made.Indexes = append(made.Indexes, packedIndex{index.Name, index.path(), index.Unique, index.MultiEntry})
			}
			for place, record := range given.Records {
				key, value, err := record.packed()
				if err != nil {
					return packed, fmt.Errorf("record %d of %q in the database %q of %s %w", place+1, given.Name, database.Name, o.Origin, err)
				}
				made.Keys, made.Values = append(made.Keys, key), append(made.Values, value)
			}
			stores = append(stores, made)
		}
		packed.Databases = append(packed.Databases, packedDatabase{database.Name, database.Version, stores})
	}
	return packed, nil
}

// At returns what the agent saved, as a file holds it. The warnings name the stores that lose a record for which the format has no place.
func (p Packed) At(origin string) (made Origin, warnings []string) {
	made = Origin{Origin: origin, LocalStorage: []Item{}}
	for _, pair := range p.Local {
		made.LocalStorage = append(made.LocalStorage, Item{pair[0], pair[1]})
	}
	for _, database := range p.Databases {
		stores := []store{}
		for _, saved := range database.Stores {
			converted, err := saved.store()
			if err != nil {
				warnings = append(warnings, fmt.Sprintf("records of %q in the database %q of %s are left out: %v", saved.Name, database.Name, origin, err))
			}
			stores = append(stores, converted)
		}
		made.IndexedDB = append(made.IndexedDB, Database{database.Name, database.Version, stores})
	}
	return made, warnings
}

// store returns the records that can be written, and why the last of the others cannot.
func (p packedStore) store() (made store, lost error) {
	made = store{keyedBy(p.Name, p.KeyPath), p.AutoIncrement, []index{}, []record{}}
	for _, saved := range p.Indexes {
		made.Indexes = append(made.Indexes, index{keyedBy(saved.Name, saved.KeyPath), saved.MultiEntry, saved.Unique})
	}
	for place, value := range p.Values {
		var written record
		var err error
		written.Value, written.ValueEncoded, err = write(value)
		if err == nil && p.KeyPath == nil {
			written.Key, written.KeyEncoded, err = write(p.Keys[place])
		}
		if err != nil {
			lost = err
			continue
		}
		made.Records = append(made.Records, written)
	}
	return made, lost
}
