package convert

import "math"

// setVectors computes a unit's context vector in its own language, and in the other by translating its neighbours.
func (s *side) setVectors(u *unit) {
	if u.count < 2 {
		return
	}
	if u.vector == nil {
		u.vector = s.own.model.contextVector(s.surroundingsOf(u, func(word id, _ int) state { return s.own.model.states[word] }))
	}
	u.translatedVector = s.to.model.contextVector(s.contexts(u))
}

// contextVector returns the positive pointwise mutual information of some contexts with each neighbour in each
// position, scaled to length 1. Neighbours count by their stems, and adjacent ones by their classes too.
func (m *languageModel) contextVector(contexts []surroundings) (vector []entry) {
	const positions, prior = 2 * window, 0.3
	var counts []entry
	for _, around := range contexts {
		for position, s := range around {
			if s.word != unknown {
				counts = append(counts, entry{(m.stems[s.word]+id(m.classes))*positions + id(position), 1})
			}
			if s.class >= m.frequent && isAdjacent(id(position)) {
				counts = append(counts, entry{s.class*positions + id(position), 1})
			}
		}
	}
	for _, e := range summed(counts) {
		overall, scale := 0.0, 0.5 // a class, or a neighbour further away, counts half
		if neighbour := int(e.key / positions); neighbour < m.classes {
			overall = m.classCounts[neighbour]
		} else if overall = m.stemCounts[neighbour-m.classes]; isAdjacent(e.key % positions) {
			scale = 1
		}
		if pmi := math.Log((float64(e.weight) + prior) / (float64(len(contexts))*overall/m.total + prior)); pmi > 0.2 {
			vector = append(vector, entry{e.key, float32(scale * pmi)})
		}
	}
	normalise(vector)
	return vector
}

func isAdjacent(position id) bool { return position == window-1 || position == window }

// A contextIndex finds the units of one side whose context vectors are nearest to a query, by cosine.
type contextIndex struct {
	members  []*unit
	postings map[int32][]entry // an inverted index: for each key, the members that have it
}

// A unit must occur this often for its contexts to tell which word it is.
const leastContexts = 4

func newContextIndex(s *side) *contextIndex {
	const mostWords = 10_000
	x := &contextIndex{postings: map[int32][]entry{}}
	for i := range s.units {
		if u := &s.units[i]; u.count >= leastContexts && !u.name && (i < mostWords || u.isPhrase()) {
			for _, f := range u.vector {
				x.postings[f.key] = append(x.postings[f.key], entry{int32(len(x.members)), f.weight})
			}
			x.members = append(x.members, u)
		}
	}
	return x
}

// nearest returns the indexed units whose contexts are most like those of a unit of the other side. Frequent units
// matter most, and get more.
func (x *contextIndex) nearest(u *unit) []*unit {
	if u.count < leastContexts || u.name {
		return nil
	}
	scores := make([]float32, len(x.members))
	for _, f := range u.translatedVector {
		for _, member := range x.postings[f.key] {
			scores[member.key] += f.weight * member.weight
		}
	}
	best := newTop[*unit](int(min(5+u.expected/20, 14)))
	for i, score := range scores {
		if score > 0 && 30*x.members[i].count > u.expected {
			best.offer(x.members[i], float64(score))
		}
	}
	return best.items
}
