// Command _asm generates the amd64 assembly of package kernels. Each kernel is written once, in terms of the type unit
// in unit.go, and emitted for AVX2 and for AVX-512. Run it with go generate in the parent folder.
package main

import (
	"flag"
	"log"
	"os"
	"strings"

	asm "github.com/mmcloughlin/avo/build"
)

func main() {
	for _, u := range []unit{avx2, avx512} {
		u.tile(f32Product)
		u.tile(bf16ByFMA)
		u.tile(u.int8ByPairs())
		u.with("VNNI").tile(u.int8ByDot())
		u.combine(u.int8ByPairs())
		u.with("VNNI").combine(u.int8ByDot())
		u.pack()
		u.pair()
		u.widen()
		u.narrow()
		u.quantisation()
		u.reductions()
		u.arithmetic()
		u.expSum()
		u.softmax()
		u.lookup()
		u.skipBelow()
		u.layerNorm()
		u.dropout("dropout", false)
		u.dropout("addDropout", true)
		u.adam()
		u.lstm()
		u.activations()
	}
	avx512.with("BF16").tile(bf16ByDot)
	avx512.with("BF16").tile(bf16ByDot.narrowing())
	avx512.with("BF16").narrowByInstruction()
	avx2.transpose()
	avx512.transposeLines()
	avx2.fetch()
	avx2.maxShortSum()
	avx2.sift()
	avx2.sparse()
	asm.Generate()

	rewrite("out", spellOut)
	rewrite("stubs", strings.NewReplacer("[]uint16", "[]BFloat").Replace) // avo knows only the built-in types
}

// rewrite edits the file that one of avo's flags names.
func rewrite(flagName string, edit func(string) string) {
	path := flag.Lookup(flagName).Value.String()
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(edit(string(text))), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}
