// Package original is the twitter workload with the output of the real codecgen.
package original

//go:generate go tool codecgen -d 1 -o twitter_codec.go twitter.go
