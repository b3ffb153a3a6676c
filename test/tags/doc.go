// Package tags tests what the options of tags mean, across formats.
package tags
