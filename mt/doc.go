// Package mt is Kindred as a library: [Train] a translator, [Adapt] one to a
// language variety, [Load] it and translate.
//
// A [Translator] is safe for concurrent use. Train and Adapt work in a folder,
// keep each stage's result there, and go on where they stopped when called again.
package mt
