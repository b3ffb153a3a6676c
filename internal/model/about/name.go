package about

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file names types in ways that every language accepts.

// typeWords finds what counts in the spelling of type arguments: the signs of lists, and names with any qualifier.
var typeWords = regexp.MustCompile(`\[\d*\]|[\pL\pN_./~-]+`)

// spelledAlike has the words that the two front ends would otherwise give differently.
var spelledAlike = map[string]string{"uint8": "Byte", "rune": "Int32", "interface": "Any"}

// NameOf returns an identifier for a named type. An instance such as Page[User] is PageOfUser.
func NameOf(t schema.Type) string {
	name := Identifier(t.Name())
	_, arguments, isInstance := strings.Cut(t.String(), "[")
	if !isInstance {
		return name
	}
	name += "Of"
	for _, word := range typeWords.FindAllString(arguments, -1) {
		word = word[strings.LastIndexByte(word, '.')+1:]
		switch {
		case strings.HasPrefix(word, "["):
			name += "ListOf"
		case spelledAlike[word] != "":
			name += spelledAlike[word]
		default:
			name += Identifier(word)
		}
	}
	return name
}

// Identifier turns any text into ASCII letters, digits and underscores that start with a capital, and so are no language's keyword.
func Identifier(text string) string {
	var name strings.Builder
	startsWord := true
	for _, r := range text {
		switch isWordPart := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'; {
		case !isWordPart:
			startsWord = true
			continue
		case r > unicode.MaxASCII:
			fmt.Fprintf(&name, "U%04X", r)
		case startsWord:
			name.WriteRune(unicode.ToUpper(r))
		default:
			name.WriteRune(r)
		}
		startsWord = false
	}
	if name.Len() == 0 || !unicode.IsUpper(rune(name.String()[0])) {
		return "X" + name.String()
	}
	return name.String()
}

// A Claim is the wish of one definition for a name.
type Claim struct {
	// Names are those that would do, the best first.
	Names []string
	// Rank settles a clash: a claim that is alone in having the lowest keeps its name.
	Rank int
}

// Qualified returns a name, and then the same after the last one, two and three words of a package's path.
func Qualified(name, path string) []string {
	names := []string{name}
	for _, word := range slices.Backward(strings.Split(path, "/")) {
		if len(names) <= 3 && word != "" {
			names = append(names, Identifier(word)+names[len(names)-1])
		}
	}
	return names
}

// Settle gives each claim a name of its own. Claims that clash to the end are numbered in their order.
func Settle(claims []Claim) []string {
	left := make([][]string, len(claims))
	for i, claim := range claims {
		left[i] = claim.Names
	}
	for moved := true; moved; {
		moved = false
		rivals := map[string][]int{}
		for i, names := range left {
			rivals[names[0]] = append(rivals[names[0]], i)
		}
		for _, group := range rivals {
			for _, i := range group {
				yields := slices.ContainsFunc(group, func(other int) bool { return other != i && claims[other].Rank <= claims[i].Rank })
				if yields && len(left[i]) > 1 {
					left[i], moved = left[i][1:], true
				}
			}
		}
	}
	names, taken := make([]string, len(claims)), map[string]bool{}
	for i := range names {
		names[i] = Unique(left[i][0], taken)
	}
	return names
}

// Unique returns name, with a number after it if it is taken, and takes the result.
func Unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}
