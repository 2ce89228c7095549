package tokenize

// A heap is a binary priority queue.
type heap[T match | bid] struct {
	items  []T
	before func(a, b T) bool
}

func (h *heap[T]) push(item T) {
	h.items = append(h.items, item)
	items, i := h.items, len(h.items)-1
	for i > 0 && h.before(item, items[(i-1)/2]) {
		items[i] = items[(i-1)/2]
		i = (i - 1) / 2
	}
	items[i] = item
}

func (h *heap[T]) pop() T {
	items, n := h.items, len(h.items)-1
	first, last := items[0], items[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && h.before(items[child+1], items[child]) {
			child++
		}
		if !h.before(items[child], last) {
			break
		}
		items[i] = items[child]
		i = child
	}
	items[i] = last
	h.items = items[:n]
	return first
}
