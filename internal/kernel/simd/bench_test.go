package simd

import "testing"

// The benchmarks call the functions directly: on strings this short, a call
// through a func value would be much of what they measure.

func BenchmarkUnquote(b *testing.B) {
	benchmarkCorpus(b, func(dst []byte, corpus []corpusString) {
		for i := range corpus {
			Unquote(dst, corpus[i].rest)
		}
	})
}

func BenchmarkQuote(b *testing.B) {
	benchmarkCorpus(b, func(dst []byte, corpus []corpusString) {
		for i := range corpus {
			Quote(dst, corpus[i].text, true)
		}
	})
}

func BenchmarkIndexSpecial(b *testing.B) {
	benchmarkCorpus(b, func(_ []byte, corpus []corpusString) {
		for i := range corpus {
			rest := corpus[i].rest
			for end := IndexSpecial(rest); rest[end] == '\\'; end = IndexSpecial(rest) {
				rest = rest[end+2:]
			}
		}
	})
}

func BenchmarkValidUTF8(b *testing.B) {
	benchmarkCorpus(b, func(_ []byte, corpus []corpusString) {
		for i := range corpus {
			ValidUTF8(corpus[i].text)
		}
	})
}

// benchmarkCorpus times a pass over each document's strings. Set
// GODEBUG=cpu.avx2=off to time the Go twins.
func benchmarkCorpus(b *testing.B, pass func(dst []byte, corpus []corpusString)) {
	for _, name := range corpusNames {
		b.Run(name, func(b *testing.B) {
			corpus := corpusStrings(b, name)
			total, longest := 0, 0
			for _, s := range corpus {
				total, longest = total+s.size, max(longest, s.size)
			}
			dst := make([]byte, roomFor(longest))
			b.SetBytes(int64(total))
			for b.Loop() {
				pass(dst, corpus)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(len(corpus)), "ns/string")
		})
	}
}
