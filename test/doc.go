// Package test holds the tests that span formats, here and in a folder for each topic.
package test
