// Package marian converts between Kindred's models and folders in the Hugging Face
// Marian layout, in which OPUS-MT models are published.
//
// An imported model is an ordinary post-norm Transformer. Marian's two other habits are
// undone by reordering weights: its positions are all sines and then all cosines, where
// Kindred's alternate, and its decoder starts from the padding token, which becomes
// [tokenize.BOS]. Nothing in a folder is executed, and errors begin with the file's name.
package marian

// The files of a folder.
const (
	configFile           = "config.json"
	generationFile       = "generation_config.json"
	tokenizerFile        = "tokenizer_config.json"
	vocabularyFile       = "vocab.json"
	targetVocabularyFile = "target_vocab.json"
	sourcePiecesFile     = "source.spm"
	targetPiecesFile     = "target.spm"
	safetensorsFile      = "model.safetensors"
	pickleFile           = "pytorch_model.bin"
	cardFile             = "README.md"
)
