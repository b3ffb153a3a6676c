// Package storage tests kiln.Opt and json.Column under the libraries that store values:
// database/sql with SQLite, both versions of the MongoDB driver, and the common YAML libraries.
package storage
