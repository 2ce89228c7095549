package tokenize

// A heap is a binary priority queue.
type heap[T interface{ before(T) bool }] []T

func (h *heap[T]) push(item T) {
	items := append(*h, item)
	i := len(items) - 1
	for i > 0 && item.before(items[(i-1)/2]) {
		items[i] = items[(i-1)/2]
		i = (i - 1) / 2
	}
	items[i] = item
	*h = items
}

func (h *heap[T]) pop() T {
	items, n := *h, len(*h)-1
	first, last := items[0], items[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && items[child+1].before(items[child]) {
			child++
		}
		if !items[child].before(last) {
			break
		}
		items[i] = items[child]
		i = child
	}
	items[i] = last
	*h = items[:n]
	return first
}
