package convert

import (
	"cmp"
	"math"
	"slices"
)

// claims says how far a unit is already spoken for, by the probabilities of the first ranking.
type claims struct {
	paired   float32 // the probability that the other text has its translation
	received float32 // how many of its occurrences the other language's units account for
}

// tallyClaims adds up the claims on every unit.
func (l *learner) tallyClaims() {
	l.eachInOrder(func(_ *side, u *unit) { u.claims = claims{} })
	l.eachInOrder(func(_ *side, u *unit) {
		for _, c := range u.candidates {
			if c.other != nil {
				u.claims.paired += float32(c.prob)
				c.other.claims.received += float32(c.prob * u.expected)
			}
		}
	})
	for _, s := range l.sides {
		s.claims = make([]claims, len(s.to.Tokens))
		for word := range s.claims {
			s.claims[word] = s.other.units[word].claims
		}
	}
}

// matchPartners pairs the words one to one by competitive linking (Melamed, 2000): the pairs that are likeliest in both
// directions go first, and a word that has a partner takes no other.
func (l *learner) matchPartners() {
	type pair struct {
		own, other *unit
		score      float64
	}
	var pairs []pair
	l.eachInOrder(func(s *side, u *unit) {
		u.partner = nil
		for _, c := range u.candidates {
			if s != l.sides[standard] || c.mirror == nil || u.isPhrase() || c.other.isPhrase() {
				continue
			}
			// A very frequent word almost surely has a partner, so it may find one by elimination.
			if score := c.prob * c.mirror.prob; score > 0.02 || score > 1e-4 && s.isFrequentPair(u, &c) {
				pairs = append(pairs, pair{u, c.other, score})
			}
		}
	})
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		if p.own.partner == nil && p.other.partner == nil {
			p.own.partner, p.other.partner = p.other, p.own
		}
	}
}

// spare returns how many of a candidate's occurrences its partner leaves for a unit, as a multiple of what the unit needs.
func (c *candidate) spare(u *unit) float64 {
	const plenty = 3
	if c.other == nil || c.other.partner == nil || c.other.partner == u {
		return plenty
	}
	return min(max(c.other.count-c.other.partner.expected, 0)/(u.expected+0.5), plenty)
}

// describeCompetition calls visit with each candidate of a unit and the features that the second ranking reads: the
// result of the first, in both directions, and what other words claim the candidate.
func (d *direction) describeCompetition(u *unit, visit func(c *candidate, f features)) {
	var best, mutual float64
	for _, c := range u.candidates {
		if best = max(best, c.prob); c.mirror != nil {
			mutual = max(mutual, c.prob*c.mirror.prob)
		}
	}
	var f features
	for i := range u.candidates {
		c := &u.candidates[i]
		other, back := d.unitOf(c), 0.0
		if c.mirror != nil {
			back = c.mirror.prob
		}
		c.taken = float64(other.claims.paired) - back
		received := max(float64(other.claims.received)-c.prob*u.expected*truth(u.count > 0), 0) // from other units
		room := max(other.count-received, 0) / (u.expected + 0.5)

		f = f[:0]
		f.add(max(c.logit, -15), math.Log(c.prob+1e-5), best, mutual)
		f.add(math.Log(u.expected+0.2), math.Log(other.count+0.2), math.Log(c.respelled+unlikely), truth(c.text == u.text), truth(u.isPhrase()), truth(len(c.states) > 1))
		f.add(math.Sqrt(back), math.Log(back*min(other.count/(u.expected+0.5), 2)+0.01), truth(c.mirror != nil))
		f.add(c.taken, math.Log(received/(other.count+1)+0.05), math.Log(float64(u.claims.received)/(u.count+1)+0.05))
		f.add(math.Sqrt(c.cloze[1]), c.cosine, math.Sqrt(u.count/d.from.total), math.Log(min(room, 3)+0.05), c.letters)
		f.add(truth(u.partner != nil), truth(u.partner == other), truth(other.partner != nil && other.partner != u), math.Log(c.spare(u)+0.05))
		f.add(math.Log(c.spelled+unlikely), truth(other.count == 0), logLength(u.text), truth(other.name))
		f.add(c.cosine-u.rivalCosine, u.rivalCosine, (c.fit-u.rivalFit)*u.count/(u.count+6))
		f.addSentences(u, c, other)
		visit(c, f)
	}
}
