// Package decode translates sentences with a network, by greedy or beam search.
//
//   - beam.go is the beam search for one sentence, and prune.go has the rules that narrow it.
//   - worker.go does continuous batching: a decoding worker advances many beams in each step of the decoder, and
//     replaces those that finish with sentences from a shared queue (queue.go).
//   - searcher.go runs one worker on each lane of the device, and sizes their KV caches. The KV cache itself is in
//     package nn.
//   - scheduler.go shares a device among concurrent searches, in time slices.
//   - constraints.go says what a translation must contain, and constrained.go is the constrained decoding that
//     enforces it.
//   - nbest.go gives the n-best list of a sentence under its constraints. Package prose builds on it to translate
//     real text. It decides when to force the constraints, and has the fallback for when no hypothesis meets them.
//   - translator.go translates lines without constraints, for training and for --raw.
//
// A translation depends on neither its batch nor the number of threads. A [Translator] works on text and
// a [Searcher] on tokens. Each serves one goroutine at a time, or several whose contexts have the same [Scheduler].
package decode
