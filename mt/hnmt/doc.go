// Package hnmt builds the multilingual models of Madrazo Azpiazu and Pera, "A Framework for
// Hierarchical Multilingual Machine Translation" (2020), and their four baselines: it gives
// each language a vocabulary and a path of layers, and gives the layers their first weights.
//
// It reads no files and trains no network. Language codes are in their canonical spelling.
package hnmt
