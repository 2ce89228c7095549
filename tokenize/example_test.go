package tokenize_test

import (
	"fmt"

	"github.com/kindred-mt/kindred/tokenize"
)

func ExampleLearn() {
	counts := tokenize.Counts{"low": 5, "lower": 2, "newest": 6, "widest": 3}
	fmt.Println(tokenize.Learn(counts, 4).Segment("lowest newer"))
	// Output: lo@@ west n@@ e@@ w@@ e@@ r
}

func ExampleTrain() {
	t := tokenize.Train(50, tokenize.Text{Lines: []string{"Send fila (e-post)."}, Weight: 2})
	ids := t.Encode("Send (fila)-post.")
	var pieces []string
	for _, id := range ids {
		pieces = append(pieces, t.Piece(id))
	}
	fmt.Println(pieces)
	fmt.Println(t.Decode(ids))
	// Output:
	// [Send (@@ fila @@)@@ -@@ post @@.]
	// Send (fila)-post.
}
