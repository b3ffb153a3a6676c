package probe

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
)

type subject struct {
	typ  reflect.Type
	ways func() []Way
}

var subjects = map[string]subject{}

// Register makes the target of a nil pointer a subject. ways is called once all packages are initialised.
func Register(name string, pointer any, ways func() []Way) {
	subjects[name] = subject{reflect.TypeOf(pointer).Elem(), ways}
}

// Main answers requests until standard input ends, and then ends the process, so that no test runs.
func Main() {
	if err := serve(os.Stdin, os.Stdout); err != io.EOF {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(in io.Reader, out io.Writer) error {
	requests := json.NewDecoder(in)
	var hints Hints
	if err := requests.Decode(&hints); err != nil {
		return err
	}
	var open *session
	for {
		var r Request
		if err := requests.Decode(&r); err != nil {
			return err
		}
		if len(r.Trials) == 0 {
			s := subjects[r.Subject]
			open = &session{s.typ, s.ways(), assignmentsOf(s.typ, hints)}
			reply(out, Listing{open.ways, open.list, s.typ.Kind() == reflect.Struct})
		}
		for _, t := range r.Trials {
			reply(out, open.try(open.ways[r.Way], t))
		}
	}
}

func reply(out io.Writer, message any) {
	text, _ := json.Marshal(message) // the protocol's types cannot fail
	fmt.Fprintf(out, "%s%s\n", Marker, text)
}

// A session is the open subject.
type session struct {
	typ  reflect.Type
	ways []Way
	*assignments
}

func (s *session) try(w Way, t Trial) (o Outcome) {
	data := t.Input
	if data == nil {
		o.WriteError, o.Panicked = attempt(func() (err error) {
			o.Written, err = w.Write(s.build(t.Value).Interface())
			return err
		})
		if o.WriteError != "" {
			o.Written = nil
			return o
		}
		data = slices.Clone(o.Written)
	}
	o.ReadError, o.Panicked = attempt(func() error {
		target := reflect.New(s.typ)
		if t.Over != nil || t.Input != nil {
			target = s.build(t.Over)
		}
		err := w.Read(data, target.Interface())
		if err == nil {
			o.Read = describe(target.Elem())
		}
		return err
	})
	return o
}

// build returns a pointer to a new value. It assigns in the order of the list, which has each container before its parts.
func (s *session) build(texts []string) reflect.Value {
	var chosen []int
	for _, text := range texts {
		i, ok := s.index[text]
		if !ok {
			panic("there is no such value as " + text)
		}
		chosen = append(chosen, i)
	}
	slices.Sort(chosen)
	root := blank(s.typ)
	for _, i := range chosen {
		s.apply[i](root)
	}
	return root.Addr()
}

// attempt returns the text of f's error or panic, if there is one.
func attempt(f func() error) (failure string, panicked bool) {
	defer func() {
		if r := recover(); r != nil {
			failure, panicked = fmt.Sprint("panic: ", r), true
		}
	}()
	if err := f(); err != nil {
		return "error: " + err.Error(), false
	}
	return "", false
}
