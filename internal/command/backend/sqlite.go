package backend

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// sidecars end the names of the files that SQLite keeps beside a database.
var sidecars = []string{"-wal", "-shm", "-journal"}

func removeSidecars(path string) (err error) {
	for _, suffix := range sidecars {
		err = errors.Join(err, os.RemoveAll(path+suffix))
	}
	return err
}

func isDatabase(path string) bool {
	const header = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(header))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == header
}

// withDatabase calls use on a connection that waits a moment for a server's locks.
func withDatabase(path string, use func(*sql.Conn) error) error {
	database, err := sql.Open("sqlite", addressOf(path)+"?_pragma=busy_timeout(2000)")
	if err != nil {
		return err
	}
	defer database.Close()
	connection, err := database.Conn(context.Background())
	if err != nil {
		return err
	}
	defer connection.Close()
	return use(connection)
}

func addressOf(path string) string {
	path, _ = filepath.Abs(path) // A path that stays relative is not found.
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// copyDatabase replaces all of one database by another in one transaction. Servers may have either open.
func copyDatabase(from, to string) error {
	type copier interface {
		NewBackup(string) (*sqlite.Backup, error)
	}
	err := withDatabase(from, func(connection *sql.Conn) error {
		return connection.Raw(func(own any) error {
			backup, err := own.(copier).NewBackup(addressOf(to) + "?_pragma=busy_timeout(2000)")
			if err != nil {
				return err
			}
			_, err = backup.Step(-1)
			return errors.Join(err, backup.Finish())
		})
	})
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(from), err)
	}
	return nil
}

func haveSameSchema(a, b string) bool {
	var schemas [2]sql.NullString
	for index, path := range []string{a, b} {
		if withDatabase(path, func(connection *sql.Conn) error {
			const query = `SELECT group_concat(sql, ';' ORDER BY sql) FROM sqlite_master WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\'`
			return connection.QueryRowContext(context.Background(), query).Scan(&schemas[index])
		}) != nil {
			return false
		}
	}
	return schemas[0] == schemas[1]
}
