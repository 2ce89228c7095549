// Package hnmt trains one model for many languages, which share layers along their family tree (Madrazo Azpiazu
// and Pera, "A Framework for Hierarchical Multilingual Machine Translation", 2020), and that paper's four baselines.
//
// The stages of a training are listed by familyRun.systems, in train.go. By default, the first is the trunk: multilingual
// pretraining of one encoder and one decoder that all languages share. Each node of the tree is then initialised with a
// copy of the trunk's layer at its depth, and training continues.
//
// On a released parent the nodes are adapters instead of layers. parent.go and phases.go have those stages, adapters.go lays
// the adapters out along the tree, and synthetic.go makes further pairs with a converter.
//
// Programs call it through mt.TrainFamily and mt.AddLanguages. Language codes are in their canonical spelling.
package hnmt
