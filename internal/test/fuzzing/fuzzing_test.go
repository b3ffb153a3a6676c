package fuzzing

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// A witness keeps a failure instead of reporting it.
type witness struct {
	testing.TB
	failure string
}

func (w *witness) Fatalf(format string, args ...any) {
	w.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestWatcherCatchesEachFault(t *testing.T) {
	for want, decode := range map[string]func(data []byte, into *[]byte){
		"":             func(data []byte, into *[]byte) { *into = make([]byte, 100*len(data)) },
		"of memory":    func(data []byte, into *[]byte) { *into = make([]byte, int(data[0])<<16) },
		"was changed":  func(data []byte, _ *[]byte) { data[0] = 0 },
		"out of range": func(data []byte, into *[]byte) { *into = data[:len(data)+1] },
	} {
		w, watcher, done := &witness{TB: t}, NewWatcher(t), make(chan struct{})
		go func() {
			defer close(done)
			watcher.Decode(w, []byte("input"), reflect.TypeFor[[]byte](), func(data []byte, pointer any) error {
				decode(data, pointer.(*[]byte))
				return nil
			})
		}()
		<-done
		if !strings.Contains(w.failure, want) || want == "" && w.failure != "" {
			t.Errorf("got the failure %q, want %q", w.failure, want)
		}
	}
}
