// Package docs tests the manual: that its programs and commands run, that its links lead somewhere, and that it stays short.
package docs
