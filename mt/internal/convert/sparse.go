package convert

import (
	"cmp"
	"math"
	"slices"
)

// An entry is a coordinate of a sparse vector.
type entry struct {
	key    int32
	weight float32
}

// dot returns the dot product of two vectors that are sorted by key.
func dot(a, b []entry) (sum float64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].key < b[0].key:
			a = a[1:]
		case a[0].key > b[0].key:
			b = b[1:]
		default:
			sum, a, b = sum+float64(a[0].weight*b[0].weight), a[1:], b[1:]
		}
	}
	return sum
}

// cosine returns the cosine between two vectors that are sorted by key, or 0 if one of them is zero.
func cosine(a, b []entry) float64 { return dot(a, b) / max(math.Sqrt(dot(a, a)*dot(b, b)), 1e-9) }

// normalise scales a vector to the length 1, unless it is zero.
func normalise(vector []entry) {
	length := float32(math.Sqrt(dot(vector, vector)))
	for i := range vector {
		vector[i].weight /= max(length, 1e-9)
	}
}

// summed sorts a vector in place, and adds up the entries that have the same key.
func summed(vector []entry) []entry {
	slices.SortFunc(vector, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	merged := vector[:0]
	for _, e := range vector {
		if last := len(merged) - 1; last >= 0 && merged[last].key == e.key {
			merged[last].weight += e.weight
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// rows is a sparse matrix. Each row is sorted by key, once sum has been called.
type rows [][]entry

func (r rows) sum() {
	for i, row := range r {
		r[i] = summed(row)
	}
}

// prune drops the entries with the least counts, until there are at most the given number.
func (r rows) prune(most int) {
	for least, size := float32(1), most+1; size > most; least++ {
		size = 0
		for i, row := range r {
			r[i] = slices.DeleteFunc(row, func(e entry) bool { return e.weight < least })
			size += len(r[i])
		}
	}
}

func (r rows) at(row, column id) float32 {
	list := r[row]
	for len(list) > 4 {
		if half := len(list) / 2; list[half].key <= column {
			list = list[half:]
		} else {
			list = list[:half]
		}
	}
	for _, e := range list {
		if e.key == column {
			return e.weight
		}
	}
	return 0
}

// A top keeps the items with the greatest scores, the best first. Of two equal items, the earlier one is better.
type top[T any] struct {
	items  []T
	scores []float64
}

func newTop[T any](n int) top[T] { return top[T]{make([]T, 0, n), make([]float64, 0, n)} }

func (t *top[T]) offer(item T, score float64) {
	n := cap(t.items)
	if len(t.items) == n && score <= t.scores[n-1] {
		return
	}
	at, _ := slices.BinarySearchFunc(t.scores, score, func(held, offered float64) int { return cmp.Or(cmp.Compare(offered, held), -1) })
	kept := min(len(t.items), n-1)
	t.items, t.scores = slices.Insert(t.items[:kept], at, item), slices.Insert(t.scores[:kept], at, score)
}
