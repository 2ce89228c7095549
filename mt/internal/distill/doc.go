// Package distill makes a small, fast student of a model by sequence-level knowledge distillation (Kim and Rush, 2016).
//
// The student has a deep encoder and a shallow decoder (Kasai et al., 2021). There is seldom enough text to train it from
// random weights, so it starts as a part of its teacher (Shleifer and Rush, 2020). The steps are:
//
//  1. The teacher translates a text in the source language (distill.go).
//  2. The vocabulary is cut to the pieces that those pairs use most (vocabulary.go).
//  3. The teacher's feed-forward units are ranked by their importance on the pairs (importance.go).
//  4. The student takes some of the teacher's layers, and their most important units (student.go).
//  5. The student is trained on the pairs, and stored in int8 (distill.go).
//  6. It is compared with the teacher on held-out lines (report.go).
//
// In a chain, each network gets a student, and the converters stay as they are.
package distill
