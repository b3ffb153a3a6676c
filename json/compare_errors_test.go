package json_test

import (
	"bytes"
	"encoding/base64"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// publicFields spells an error's type name and exported fields, which both packages must share.
func publicFields(err error) string {
	v := reflect.Indirect(reflect.ValueOf(err))
	text := fmt.Sprintf("%T", err)
	if v.Kind() != reflect.Struct {
		return text
	}
	for field, value := range v.Fields() {
		if field.IsExported() && field.Name != "Err" {
			text += fmt.Sprintf(" %s=%v", field.Name, value.Interface())
		}
	}
	return text
}

// describe spells all that a caller can learn from one of Kiln's errors.
func describe(err error) string {
	if err == nil {
		return "no error"
	}
	text := publicFields(err) + ": " + err.Error()
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		text += " / " + publicFields(own)
	}
	return text
}

// unlikeStandard says how got fails to stand in for encoding/json's error, or returns "".
func unlikeStandard(got, want error) string {
	if got == nil && want == nil {
		return ""
	}
	why := "only one is an error"
	if got != nil && want != nil {
		why = compareErrors(got, want)
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("%s:\n got %s\nwant %s", why, describe(got), describe(want))
}

func compareErrors(got, want error) string {
	own, wrapped := errors.AsType[*kiln.Error](got)
	_, corrupt := want.(base64.CorruptInputError)
	typed := reflect.Indirect(reflect.ValueOf(want)).Type().PkgPath() == "encoding/json"
	// fixture.Delegate passes on errors of encoding/json, and those are the user's.
	bare := !typed && !corrupt && !strings.HasPrefix(want.Error(), "json: ") || strings.Contains(want.Error(), "delegated")
	switch {
	case bare && reflect.TypeOf(got) == reflect.TypeOf(want) && got.Error() == want.Error():
		return ""
	case isCutShort(got, want):
		return ""
	case !wrapped:
		return "no *kiln.Error"
	case bare && !typed:
		return "not bare"
	case !strings.HasPrefix(got.Error(), want.Error()):
		return "the message starts differently"
	case !typed && own.Err.Error() != want.Error():
		return "the cause has another message"
	case !typed:
		return ""
	case publicFields(got) != publicFields(want):
		return "the type or fields differ"
	}
	target := reflect.New(reflect.TypeOf(want))
	if !errors.As(got, target.Interface()) {
		return "errors.As finds no standard error"
	}
	standard := target.Elem().Interface().(error)
	if publicFields(standard) != publicFields(want) {
		return "the standard error has other fields"
	}
	if failed, ok := want.(*stdjson.MarshalerError); ok {
		return compareMarshalerErrors(standard.(*stdjson.MarshalerError), failed)
	}
	if standard.Error() != want.Error() {
		return "the standard error has another message: " + standard.Error()
	}
	return ""
}

// isCutShort reports whether got is want, but with an excerpt where that quotes a long piece of the input.
func isCutShort(got, want error) bool {
	start, _, isCut := strings.Cut(publicFields(got), "…")
	if isCut {
		return len(want.Error()) > excerpt.MaxText && strings.HasPrefix(publicFields(want), start)
	}
	start, _, isCut = strings.Cut(got.Error(), "…")
	return isCut && len(want.Error()) > excerpt.MaxText && strings.HasPrefix(want.Error(), start)
}

func compareMarshalerErrors(got, want *stdjson.MarshalerError) string {
	// A syntax error in the method's output is Kiln's own, with a position and perhaps a hint.
	if _, malformed := want.Err.(*stdjson.SyntaxError); malformed {
		cause, ok := errors.AsType[*stdjson.SyntaxError](got.Err)
		if !ok || cause.Error() != want.Err.Error() || !strings.HasPrefix(got.Error(), want.Error()) {
			return "the cause is another syntax error"
		}
		return ""
	}
	if got.Error() != want.Error() {
		return "the standard error has another message: " + got.Error()
	}
	return compareErrors(got.Err, want.Err)
}

// misplaced says how an error's line and column disagree with its offset in input, or returns "".
func misplaced(err error, input []byte) string {
	own, ok := errors.AsType[*kiln.Error](err)
	if !ok || own.Kind == kiln.KindUsage {
		return ""
	}
	if own.Offset < 0 || own.Offset > int64(len(input)) {
		return fmt.Sprintf("offset %d is outside the input", own.Offset)
	}
	line, column := 1, 1
	for _, c := range bytes.TrimPrefix(input[:own.Offset], []byte("\ufeff")) {
		if c == '\n' {
			line, column = line+1, 1
		} else if c&0xc0 != 0x80 {
			column++
		}
	}
	if own.Line != line || own.Column != column {
		return fmt.Sprintf("offset %d is line %d, column %d, but got %v", own.Offset, line, column, err)
	}
	return ""
}
