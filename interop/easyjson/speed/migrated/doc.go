// Package migrated has the twitter types as kiln migrate leaves them.
package migrated

//go:generate go tool kiln easyjson -all twitter.go
