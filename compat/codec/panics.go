package codec

import (
	"errors"
	"fmt"
)

// Selfers and extensions have no way to report an error but a panic.

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// catch turns a panic into an error. It must be deferred.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = errorOf(cause)
	}
}

func errorOf(cause any) error {
	if err, ok := cause.(error); ok {
		return err
	}
	return fmt.Errorf("%v", cause)
}

// A nesting is the state of an Encoder or a Decoder that Selfers call back.
type nesting struct {
	// err lasts until the next Reset.
	err error
	// entered counts the calls back that have not returned.
	entered int
}

// callSelfer runs a Selfer's method. A panic that has come through the
// engine has left that in disorder, so it goes on to the outermost call.
func (n *nesting) callSelfer(method func()) (err error) {
	entered := n.entered
	defer func() {
		if n.entered != entered {
			return
		}
		if cause := recover(); cause != nil {
			err = errorOf(cause)
		}
	}()
	method()
	if n.entered != entered {
		panic(errors.New("a Selfer went on after a panic in a value that it had handed back"))
	}
	return n.err
}
