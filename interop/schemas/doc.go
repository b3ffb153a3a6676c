// Package schemas holds the output of kiln schema against validators, compilers and the decoder. Under Go 1.26
// that is package json, on the fixtures and the types of go-github and Kubernetes. Under Go 1.27 it is json/v2, on the fixtures.
package schemas
