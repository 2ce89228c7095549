package convert

import "slices"

// mayBeAnotherOfItsSeries reports whether a word is one of a series, such as the months or the tens, and a candidate has
// only the contexts of that series to speak for it. All the members have those, so they cannot show which one is meant.
// The candidate must then be the member that is spelled most like the word or, in a very close series, nearly certain.
func (c *candidate) mayBeAnotherOfItsSeries(u *unit) bool {
	const leastCount = 15
	inSeries := func(c candidate) bool {
		return c.weight > 0.05 && c.fit > 0.75*u.rivalFit && c.cosine > 0.75*u.rivalCosine
	}
	hasSeries, isClose := u.count >= leastCount && u.rivalCosine > 0.25 && u.rivalFit > 2.3, u.rivalCosine > 0.4 && u.rivalFit > 4
	switch {
	case !hasSeries || !inSeries(*c) || c.respelled > 1e-3 || c.cosine > 1.5*u.rivalCosine:
		return false
	case isClose && c.letters < 0.5 && c.weight < 0.9:
		return true
	}
	return slices.ContainsFunc(u.candidates, func(other candidate) bool {
		return inSeries(other) && other.letters > c.letters && other.prob > c.prob/2
	})
}
