// Package original has the twitter types as the real easyjson generates them.
package original

//go:generate go tool easyjson -all twitter.go
