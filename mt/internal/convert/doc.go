// Package convert learns to rewrite one language as a close relative, from two texts that are not translations of each
// other. Nothing in it is specific to a language.
//
// [Learn] works in rounds, in both directions at once:
//
//  1. Each word, and each phrase that cannot be translated word by word (phrases.go), gets candidate translations: by
//     the spelling rules (candidates.go), from its other forms and its parts (morphology.go), and by its contexts (context.go).
//  2. A small network ranks the candidates by their spelling, frequency, inflection, neighbours and sentences (features.go,
//     vectors.go, cooccurrence.go, ranker.go). A second one ranks them again, now that words compete for their partners (competition.go).
//  3. The surest pairs teach the spelling rules (rules.go, speller.go), and translate the contexts of the next round.
//
// The user's own entries and sentence pairs override and inform this (supervision.go). Choices that could change the
// meaning are then dropped (safety.go), as are needless changes (variants.go), and articles are added (articles.go).
//
// A [Rewriter] lists the choices for a text in a lattice (lattice.go), and finds the best path under a language model of
// the variety (rewriter.go, languagemodel.go). It then joins pronouns to their verbs, if the variety does (enclitics.go),
// elides words before vowels (elision.go), and follows the variety's use of capitals (capitals.go). It is safe for concurrent use.
//
// No result depends on the number of threads.
package convert
