// Command _asm generates the amd64 assembly of package kernels. Each kernel is
// written once, against the vector unit in unit.go, and emitted for AVX2 and for
// AVX-512. Run it with go generate in the folder above.
package main

import asm "github.com/mmcloughlin/avo/build"

func main() {
	for _, u := range []unit{avx2, avx512} {
		for rows := 1; rows <= tileRows; rows++ {
			u.tile(rows)
		}
		u.pack("packWide", u.tileVectors*u.lanes, u.tileVectors)
		u.reductions()
		u.arithmetic()
		u.expSum()
		u.softmax()
		u.layerNorm()
		u.dropout("dropout", false)
		u.dropout("addDropout", true)
		u.adam()
	}
	avx2.pack("packSlim", tileRows, 1)
	avx2.transpose()
	avx2.fetch()
	avx2.sift()
	avx2.sparse()
	asm.Generate()
}
