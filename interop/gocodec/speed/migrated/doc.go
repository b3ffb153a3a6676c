// Package migrated is package original after kiln migrate.
package migrated

//go:generate go tool kiln codecgen -d 1 -o twitter_codec.go twitter.go
