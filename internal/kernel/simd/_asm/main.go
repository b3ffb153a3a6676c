// This program generates the AVX2 kernels of the parent folder. Run it here, with go run.
//
// Every kernel works on blocks of 32 bytes. The last block is padded with zeros
// in registers, so that nothing past the text is read, and zero being a control
// byte, the end of the text stops a scan by itself.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	for name, value := range map[string]string{
		"out":   "../kernels_amd64.s",
		"stubs": "../kernels_amd64.go",
		"pkg":   "simd",
	} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	ConstraintExpr("!purego,!appengine,!easyjson_nounsafe,!codec.safe,!safe,!race")
	unquote()
	quote()
	indexSpecial()
	validUTF8()
	copyUTF8()
	copyText()
	structure()
	delimiters()
	Generate()
}
