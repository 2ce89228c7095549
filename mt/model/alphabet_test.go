package model

import (
	"strings"
	"testing"
)

func TestAnAlphabetLeavesOutTheLettersOfForeignNames(t *testing.T) {
	alphabet := AlphabetOf([]string{strings.Repeat("Àrboi sôl ", 10_000), "Brăila"})
	for text, want := range map[string]bool{"àrboi": true, "SÔL": true, "Wyx 7, 北京": true, "trecută": false, "Ăsta": false, "sól": false} {
		if alphabet.Spells(text) != want {
			t.Errorf("%q spells %q: %v", alphabet, text, !want)
		}
	}
	if !Alphabet("").Spells("trecută") {
		t.Error("the empty alphabet lacks a letter")
	}
}
