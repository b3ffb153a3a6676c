package buffer

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
)

// Results are compared only at the end, so that one which shared the pool's memory would show.
func TestEveryWayInAndOut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var b Buffer
	var got, want [][]byte
	for round := range 400 {
		var model []byte
		for range r.IntN(20) {
			piece := bytes.Repeat([]byte{byte(r.Uint32())}, 1+r.IntN(1<<r.IntN(11)))
			switch r.IntN(4) {
			case 0:
				piece = piece[:1]
				b.AppendByte(piece[0])
			case 1:
				b.AppendBytes(piece)
			case 2:
				b.AppendString(string(piece))
			case 3:
				b.Buf = append(b.Buf, piece...)
			}
			model = append(model, piece...)
		}
		b.EnsureSpace(round)
		if cap(b.Buf)-len(b.Buf) < round || b.Size() != len(model) {
			t.Fatalf("size %d and capacity %d, for %d bytes and %d more", b.Size(), cap(b.Buf), len(model), round)
		}
		var out bytes.Buffer
		switch round % 4 {
		case 0:
			got = append(got, b.BuildBytes())
		case 1:
			got = append(got, b.BuildBytes(make([]byte, 3, 2000)))
		case 2:
			b.DumpTo(&out)
			got = append(got, out.Bytes())
		case 3:
			reader := b.ReadCloser()
			b.AppendBytes(make([]byte, 5000))
			b.BuildBytes()
			io.Copy(&out, reader)
			reader.Close()
			got = append(got, out.Bytes())
		}
		want = append(want, model)
	}
	for i := range want {
		if !bytes.Equal(got[i], want[i]) {
			t.Fatalf("round %d gave other bytes", i)
		}
	}
}
