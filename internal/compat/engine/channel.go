package engine

import (
	"reflect"
	"time"
)

// Drain returns a slice of what a channel yields until it is closed or the timeout has passed.
// A timeout of 0 takes what is ready, and a negative one never passes.
func Drain(channel reflect.Value, timeout time.Duration) reflect.Value {
	received := reflect.MakeSlice(reflect.SliceOf(channel.Type().Elem()), 0, channel.Len())
	cases := []reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: channel}}
	if timeout == 0 {
		cases = append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})
	} else if timeout > 0 {
		cases = append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(time.After(timeout))})
	}
	for {
		chosen, v, open := reflect.Select(cases)
		if chosen != 0 || !open {
			return received
		}
		received = reflect.Append(received, v)
	}
}

// Send sends the elements of a slice. A nil channel is first made, with room for them all.
func Send(channel, items reflect.Value) {
	if t := channel.Type(); channel.IsNil() {
		channel.Set(reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), items.Len()).Convert(t))
	}
	for n := range items.Len() {
		channel.Send(items.Index(n))
	}
}
