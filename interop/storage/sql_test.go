package storage

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	_ "modernc.org/sqlite"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
)

// openTable returns a database whose table t has one column, v.
func openTable(t *testing.T, columnType string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", ":memory:")
	check(t, err)
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1) // each connection has a memory of its own
	_, err = db.Exec("CREATE TABLE t (v " + columnType + ")")
	check(t, err)
	return db
}

// store returns what SQLite holds for a value, as a literal, and what is read back.
func store[T any](t *testing.T, columnType string, value T) (literal string, got T) {
	t.Helper()
	db := openTable(t, columnType)
	_, err := db.Exec("INSERT INTO t VALUES (?)", value)
	check(t, err)
	check(t, db.QueryRow("SELECT quote(v), v FROM t").Scan(&literal, &got))
	return literal, got
}

func expectStored[T any](t *testing.T, columnType string, value T, want string) {
	t.Helper()
	literal, got := store(t, columnType, value)
	expectEqual(t, "in the table", literal, want)
	expectEqual(t, "read back", got, value)
}

type status string

// shouted has both methods on its pointer.
type shouted string

func (s *shouted) Value() (driver.Value, error) { return strings.ToUpper(string(*s)), nil }

func (s *shouted) Scan(src any) error {
	*s = shouted(strings.ToLower(src.(string)))
	return nil
}

func TestOptInSQL(t *testing.T) {
	expectStored(t, "INTEGER", kiln.Null[int](), "NULL")
	expectStored(t, "INTEGER", kiln.Some(0), "0")
	expectStored(t, "INTEGER", kiln.Some[uint16](7), "7")
	expectStored(t, "INTEGER", kiln.Some(new(7)), "7")
	expectStored(t, "INTEGER", kiln.Some(time.Second), "1000000000")
	expectStored(t, "BOOLEAN", kiln.Some(false), "0")
	expectStored(t, "REAL", kiln.Some[float32](1.5), "1.5")
	expectStored(t, "TEXT", kiln.Some(""), "''")
	expectStored(t, "TEXT", kiln.Some[status]("open"), "'open'")
	expectStored(t, "TEXT", kiln.Some[shouted]("hi"), "'HI'")
	expectStored(t, "TEXT", kiln.Some(uuid.UUID{15: 1}), "'00000000-0000-0000-0000-000000000001'")
	expectStored(t, "BLOB", kiln.Some([]byte{1, 2}), "X'0102'")

	at := time.Date(2025, 3, 9, 1, 2, 3, 4, time.UTC)
	_, got := store(t, "DATETIME", kiln.Some(at))
	if back, _ := got.Get(); !back.Equal(at) {
		t.Errorf("got %v", back)
	}
	literal, absent := store(t, "INTEGER", kiln.Opt[int]{})
	expectEqual(t, "absent, in the table", literal, "NULL")
	expectEqual(t, "absent, read back", absent, kiln.Null[int]())
}

func scansLikeNull[T any](t *testing.T) {
	t.Helper()
	for _, src := range []any{nil, int64(300), int64(1), 1.5, true, "12", "x", []byte("12"), time.Unix(0, 0)} {
		var got kiln.Opt[T]
		var want sql.Null[T]
		err, wantErr := got.Scan(src), want.Scan(src)
		what := fmt.Sprintf("%#v into %T", src, got)
		expectEqual(t, what, fmt.Sprint(err), fmt.Sprint(wantErr))
		if value, valid := got.Get(); err == nil {
			expectEqual(t, what, sql.Null[T]{V: value, Valid: valid}, want)
		}
	}
}

func TestOptConvertsAsSQLNullDoes(t *testing.T) {
	scansLikeNull[int8](t)
	scansLikeNull[bool](t)
	scansLikeNull[float64](t)
	scansLikeNull[string](t)
	scansLikeNull[status](t)
	scansLikeNull[[]byte](t)
	scansLikeNull[time.Time](t)
	scansLikeNull[any](t)
}

func TestOptKeepsNothingOfAnotherRow(t *testing.T) {
	buffer := []byte("abc")
	var o kiln.Opt[[]byte]
	check(t, o.Scan(buffer))
	clear(buffer)
	expectEqual(t, "after the buffer is reused", o, kiln.Some([]byte("abc")))
	check(t, o.Scan(nil))
	expectEqual(t, "after NULL", o, kiln.Null[[]byte]())

	n := kiln.Some(1)
	expectError(t, n.Scan("x"), "invalid syntax")
	expectEqual(t, "after an error", n, kiln.Opt[int]{})
}

func TestOptRefusesWhatSQLCannotHold(t *testing.T) {
	db := openTable(t, "TEXT")
	for part, value := range map[string]any{
		"a struct": kiln.Some(settings{}), "a slice of int": kiln.Some([]int{1}), "high bit": kiln.Some[uint64](math.MaxUint64),
	} {
		_, err := db.Exec("INSERT INTO t VALUES (?)", value)
		expectError(t, err, part)
	}
}

type settings struct {
	Theme string         `json:"theme,omitempty"`
	Sizes map[string]int `json:"sizes,omitempty"`
}

func column[T any](v T) json.Column[T] { return json.Column[T]{V: v} }

func TestColumnInSQL(t *testing.T) {
	for _, columnType := range []string{"TEXT", "JSON", "BLOB"} {
		expectStored(t, columnType, column(settings{Theme: "dark"}), `'{"theme":"dark"}'`)
		expectStored(t, columnType, column(settings{}), "'{}'")
		expectStored(t, columnType, column([]int{}), "'[]'")
		expectStored(t, columnType, column("12"), `'"12"'`)
		expectStored(t, columnType, column[*settings](nil), "NULL")
		expectStored(t, columnType, column(kiln.Null[settings]()), "NULL")
		expectStored(t, columnType, kiln.Null[json.Column[settings]](), "NULL")
		expectStored(t, columnType, kiln.Some(column(settings{})), "'{}'")
	}
	expectStored(t, "JSON", column[int64](math.MaxInt64), "9223372036854775807")
	expectStored(t, "JSON", column(0.1), "0.1")
	expectStored(t, "JSON", column(true), "'true'")
}

func TestSQLiteSeesAColumnAsJSON(t *testing.T) {
	var theme string
	check(t, openTable(t, "TEXT").QueryRow("SELECT ? ->> 'theme'", column(settings{Theme: "dark"})).Scan(&theme))
	expectEqual(t, "the theme", theme, "dark")
}

func TestOneColumnServesManyRows(t *testing.T) {
	rows, err := openTable(t, "TEXT").Query(`VALUES ('{"theme":"dark","sizes":{"a":1}}'), (CAST('{"sizes":{"b":2}}' AS BLOB)), (NULL)`)
	check(t, err)
	defer rows.Close()
	var reused json.Column[settings]
	var got []settings
	for rows.Next() {
		check(t, rows.Scan(&reused))
		got = append(got, reused.V)
	}
	check(t, rows.Err())
	expectEqual(t, "the rows", got, []settings{{"dark", map[string]int{"a": 1}}, {"", map[string]int{"b": 2}}, {}})
}
