package recipe

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// splitWords splits a line as go generate does: at spaces, except inside a Go string in double quotes.
func splitWords(line string) ([]string, error) {
	var words []string
	for {
		line = strings.TrimSpace(line)
		if line == "" {
			return words, nil
		}
		if line[0] != '"' {
			word := strings.Fields(line)[0]
			words, line = append(words, word), line[len(word):]
			continue
		}
		quoted, err := strconv.QuotedPrefix(line)
		if err != nil {
			return nil, fmt.Errorf("bad quoting in %s", line)
		}
		word, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		words, line = append(words, word), line[len(quoted):]
	}
}

// joinWords undoes splitWords. It also quotes what a shell would act on, so that the line can be pasted.
func joinWords(words []string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.,", r)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if strings.ContainsFunc(word, special) {
			word = strconv.Quote(word)
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
