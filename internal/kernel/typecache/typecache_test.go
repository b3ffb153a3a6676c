package typecache_test

import (
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kiln/kiln/internal/kernel/typecache"
)

func TestReadersMissNothingWhileTheTableGrows(t *testing.T) {
	types := make([]reflect.Type, 1000)
	for n := range types {
		types[n] = reflect.ArrayOf(n, reflect.TypeFor[byte]())
	}
	var table typecache.Table[int]
	var stored atomic.Int32
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for known := 0; known < len(types); {
				if table.Get(reflect.TypeFor[string]()) != nil {
					t.Error("a type that was never stored has a value")
					return
				}
				known = int(stored.Load())
				for n, typ := range types[:known] {
					if got := table.Get(typ); got == nil || *got != n {
						t.Errorf("%v has the value %v", typ, got)
						return
					}
				}
			}
		})
	}
	for n, typ := range types {
		table.Put(typ, &n)
		stored.Add(1)
	}
	readers.Wait()
}
