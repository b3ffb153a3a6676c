package source

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

const directivePrefix = "//kiln:"

// A Type is a type declared at package level, with its directive.
type Type struct {
	File *File
	Spec *ast.TypeSpec
	Directive
	Notes []Note
	// EasyVerb is what an easyjson directive asks for. One on a group outranks a member's own.
	EasyVerb Verb
}

// Name returns the type's name.
func (t *Type) Name() string { return t.Spec.Name.Name }

// A Directive is what a //kiln: comment asks for. The zero value stands for none.
type Directive struct {
	Verb    Verb
	Formats []string // none means those of the run
	OnGroup bool
}

// A Verb is the word after //kiln:.
type Verb string

const (
	Generate Verb = "generate"
	Skip     Verb = "skip"

	Schema Verb = "schema"
	Enum   Verb = "enum"
	Accept Verb = "accept"
)

// A Note is a directive for kiln schema or kiln breaking. A type may have several.
type Note struct {
	Verb Verb
	Text string
	Pos  token.Pos
}

// A directiveReader reads the directives of one file.
type directiveReader struct {
	fset *token.FileSet
	log  *report.Log
	// unplaced holds the directives that no declaration has claimed yet.
	unplaced map[*ast.Comment]Directive
	notes    map[*ast.Comment]Note // likewise
}

func readTypes(fset *token.FileSet, file *File, log *report.Log) []*Type {
	r := directiveReader{fset, log, map[*ast.Comment]Directive{}, map[*ast.Comment]Note{}}
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			r.parse(comment)
		}
	}
	var list []*Type
	for _, decl := range file.Syntax.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.TYPE {
			continue
		}
		shared := r.claim(decl.Doc)
		shared.OnGroup = decl.Lparen.IsValid()
		for _, spec := range decl.Specs {
			t := &Type{File: file, Spec: spec.(*ast.TypeSpec), Directive: shared}
			t.EasyVerb = cmp.Or(easyVerb(decl.Doc), easyVerb(t.Spec.Doc))
			if t.Notes = r.claimNotes(t.Spec.Doc); !shared.OnGroup {
				t.Notes = r.claimNotes(decl.Doc)
			}
			if own := r.claim(t.Spec.Doc); own.Verb != "" {
				t.Directive = own
			}
			if t.Name() != "_" {
				list = append(list, t)
			}
		}
	}
	if file.Err == nil { // or else the error may be what displaced them
		r.reportUnplaced(file.Syntax)
	}
	return list
}

func (r *directiveReader) errorf(at *ast.Comment, format string, args ...any) {
	r.log.Errorf(r.fset.Position(at.Pos()), format, args...)
}

func (r *directiveReader) parse(comment *ast.Comment) {
	text, exact := strings.CutPrefix(comment.Text, directivePrefix)
	text, _, _ = strings.Cut(text, " //")
	verb, list, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " ")
	switch {
	case !exact || verb == "":
		if meant, ok := meantDirective(comment.Text); ok {
			r.errorf(comment, "malformed directive; write %s%s, with no spaces", directivePrefix, meant)
		}
	case Verb(verb) == Generate:
		formats, err := recipe.ParseFormats(list)
		if err != nil {
			r.errorf(comment, "%v", err)
		}
		r.unplaced[comment] = Directive{Verb: Generate, Formats: formats}
	case Verb(verb) == Skip:
		if strings.TrimSpace(list) != "" {
			r.errorf(comment, "//kiln:skip takes no arguments")
		}
		r.unplaced[comment] = Directive{Verb: Skip}
	case Verb(verb) == Enum && strings.TrimSpace(list) != "":
		r.errorf(comment, "//kiln:enum takes no arguments")
	case (Verb(verb) == Schema || Verb(verb) == Accept) && strings.TrimSpace(list) == "":
		r.errorf(comment, "%s%s needs an argument", directivePrefix, verb)
	case Verb(verb) == Schema || Verb(verb) == Enum || Verb(verb) == Accept:
		r.notes[comment] = Note{Verb(verb), strings.TrimSpace(list), comment.Pos()}
	default:
		r.errorf(comment, "unknown directive %s%s; the directives are generate, skip, schema, enum and accept", directivePrefix, verb)
	}
}

// claim returns the directive in a declaration's comment.
func (r *directiveReader) claim(doc *ast.CommentGroup) (claimed Directive) {
	if doc == nil {
		return claimed
	}
	for _, comment := range doc.List {
		directive, ok := r.unplaced[comment]
		if !ok {
			continue
		}
		if claimed.Verb != "" {
			r.errorf(comment, "a declaration takes one directive; list several formats with commas")
		}
		claimed = directive
		delete(r.unplaced, comment)
	}
	return claimed
}

func (r *directiveReader) claimNotes(doc *ast.CommentGroup) (claimed []Note) {
	if doc == nil {
		return nil
	}
	for _, comment := range doc.List {
		if note, ok := r.notes[comment]; ok {
			claimed = append(claimed, note)
			delete(r.notes, comment)
		}
	}
	return claimed
}

func (r *directiveReader) reportUnplaced(file *ast.File) {
	for comment, note := range r.notes {
		r.errorf(comment, "misplaced %s%s; it belongs directly above one type at package level", directivePrefix, note.Verb)
	}
	for comment, directive := range r.unplaced {
		if insideFunction(file, comment.Pos()) {
			r.errorf(comment, "%s%s is inside a function; only types at package level can be generated", directivePrefix, directive.Verb)
		} else {
			r.errorf(comment, "misplaced %s%s; it belongs directly above a type declaration", directivePrefix, directive.Verb)
		}
	}
}

func insideFunction(file *ast.File, pos token.Pos) bool {
	for block := range Nodes[*ast.BlockStmt](file) {
		if block.Pos() < pos && pos < block.End() {
			return true
		}
	}
	return false
}

// misspellings are the tool's name and the slips of one key that make no other word.
var misspellings = []string{"kiln", "klin", "kinl", "ikln", "kilm", "kilnn", "kiiln", "killn"}

// nearDirective matches a comment that has the shape of a directive, which prose does not.
var nearDirective = regexp.MustCompile(`^/[/*]\s*(\w+)\s*[:\s]\s*(generate|skip)(\s+\w+(\s*,\s*\w+)*)?\s*(\*/|//.*)?$`)

// meantDirective returns the verb of a comment that was meant as a directive but is none.
func meantDirective(comment string) (verb string, ok bool) {
	comment = strings.ToLower(comment)
	if !mentionsKiln([]byte(comment)) {
		return "", false
	}
	match := nearDirective.FindStringSubmatch(comment)
	if match == nil || !slices.Contains(misspellings, match[1]) {
		return "", false
	}
	return match[2], true
}

func mentionsKiln(lowerCase []byte) bool {
	return slices.ContainsFunc(misspellings, func(word string) bool { return bytes.Contains(lowerCase, []byte(word)) })
}
