package convert

import "slices"

// A unit is what gets translated: a word, or a phrase of two words.
type unit struct {
	text     string
	words    []id
	count    float64
	expected float64 // its count in a text as long as the other language's
	name     bool
	places   []int32 // where a sample of its occurrences begin

	// These are set for a word.
	respelling respelling
	surest     float64 // the probability of the speller's likeliest spelling
	unseen     float64 // the probability that the rules respell it as a word that the other text lacks

	// These are set for a phrase.
	literal string  // its word-by-word translation
	broken  float64 // the logarithm of how much rarer than expected that translation is in the other text

	vector, translatedVector              []entry // its context vectors, in its own language and in the other
	sentences, translatedSentences        []entry // its sentence vectors, likewise
	rivalFit, rivalCosine, rivalSentences float64 // what the runners-up among its candidates reach

	candidates []candidate
	claims     claims
	partner    *unit // the other language's unit that it is matched with one to one, if any
	choices    []choice
}

func (u *unit) isPhrase() bool { return len(u.words) > 1 }

// A candidate is a possible translation of a unit, and the evidence for it. The weight of its choice is its final probability.
type candidate struct {
	choice
	// These two are set only while learning.
	other  *unit      // the other language's unit with this text, if there is one
	mirror *candidate // the same pair in the opposite direction, if that is a candidate too

	analogy  float64 // the probability of the translation of another form of the word, if it was derived from that
	compound float64 // the probability of the translations of the unit's parts, if it was made from those
	literal  bool    // whether it is a phrase's word-by-word translation

	respelled float64 // the probability that the spelling rules give it
	spelled   float64 // the same, as the speller corrects it
	letters   float64 // its similarity to the unit's likeliest respelling
	fit       float64 // the mean log-likelihood ratio of the unit's contexts around it
	cosine    float64 // between its context vector and the unit's
	sentences float64 // the cosine between its sentence vector and the unit's
	// cloze is the share of the unit's contexts that the language model would fill with it, at first and after re-estimation.
	cloze [2]float64

	logit, prob float64 // from the first ranking
	taken       float64 // the probability that it translates into some other unit
}

// A direction is what is known about translating from one language into the other, apart from their texts.
type direction struct {
	from        *vocabulary
	to          *language
	rules, back rules               // the spelling rules of this direction and of the opposite one
	speller     speller             // corrects this direction's rules
	characters  *characterModel     // of the language that is read
	table       map[string][]choice // the translations of words and phrases, the likeliest first
	claims      []claims            // of each token of to

	fixed     map[string][]choice // the user's entries, which override the table
	spellings map[string]string   // how the user wrote those translations, where that is not their folded form

	// The method index derives these.
	sorted       []string // the words of the table, in alphabetical order
	affixes      affixCounts
	longestFixed int // in tokens
}

// propose returns the candidate with a given text, which it adds if the unit lacks it.
func (d *direction) propose(u *unit, text string) *candidate {
	at := slices.IndexFunc(u.candidates, func(c candidate) bool { return c.text == text })
	if at < 0 {
		at, u.candidates = len(u.candidates), append(u.candidates, candidate{choice: d.to.choiceOf(text, 0)})
	}
	return &u.candidates[at]
}
