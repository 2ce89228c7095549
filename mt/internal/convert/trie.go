package convert

import (
	"cmp"
	"slices"
)

// A trie holds a language's words, with their boundary marks. Its root is node 0, and a node's children are adjacent.
type trie []trieNode

type trieNode struct {
	char       rune
	first, end int32 // the range of its children
	word       id    // the word that ends here, if it has no children
}

func newTrie(v *vocabulary) trie {
	type entry struct {
		chars []rune
		word  id
	}
	var entries []entry
	for i, token := range v.Tokens {
		if isWord(token) {
			entries = append(entries, entry{marked(token), id(i)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(v.Tokens[a.word], v.Tokens[b.word]) })
	t := trie{{word: unknown}}
	var build func(node int32, entries []entry, depth int)
	build = func(node int32, entries []entry, depth int) {
		var groups [][]entry
		t[node].first = int32(len(t))
		for len(entries) > 0 && depth < len(entries[0].chars) {
			char, n := entries[0].chars[depth], 1
			for n < len(entries) && entries[n].chars[depth] == char {
				n++
			}
			t, groups, entries = append(t, trieNode{char: char, word: entries[0].word}), append(groups, entries[:n]), entries[n:]
		}
		t[node].end = int32(len(t))
		for i, group := range groups {
			build(t[node].first+int32(i), group, depth+1)
		}
	}
	build(0, entries, 0)
	return t
}

// walk returns the node that a text leads to from another, or 0 if there is none.
func (t trie) walk(node int32, text string) int32 {
	for _, char := range text {
		n := t[node]
		for node = n.first; node < n.end && t[node].char != char; {
			node++
		}
		if node == n.end {
			return 0
		}
	}
	return node
}

// search returns the words that a respelling can spell, with their probabilities. It leaves out those that are less
// likely than least times the likeliest respelling. Like [aligner.align], it allows changes for which there is no rule.
func (t trie) search(r respelling, least float64) map[id]float64 {
	found, best := map[id]float64{}, 1.0
	for _, outcomes := range r {
		best *= outcomes[0].probability
	}
	// p is relative to the likeliest outcomes of the characters before i.
	var visit func(i int, node int32, p float64)
	steps := 1_000_000 // learned rules need far fewer, but those of a damaged file could need exponentially many
	visit = func(i int, node int32, p float64) {
		if steps--; steps < 0 {
			return
		}
		n := t[node]
		if i == len(r) {
			if n.first == n.end && n.word != unknown {
				found[n.word] = max(found[n.word], p*best)
			}
			return
		}
		for _, o := range r[i] {
			p := p * o.probability / r[i][0].probability
			if p < least {
				break
			}
			if next := t.walk(node, o.text); next != 0 {
				visit(i+1, next, p)
			}
		}
		inner := i > 0 && i < len(r)-1
		if inner && p*dropped >= least {
			visit(i+1, node, p*dropped)
		}
		for next := n.first; i > 0 && next < n.end && p*inserted >= least; next++ {
			if visit(i, next, p*inserted); inner {
				visit(i+1, next, p*replaced)
			}
		}
	}
	visit(0, 0, 1)
	return found
}

// beginningWith returns the most frequent words that are a prefix and at most the given number of further characters.
func (t trie) beginningWith(prefix string, further, most int) (words []id) {
	var visit func(node int32, depth int)
	visit = func(node int32, depth int) {
		n := t[node]
		if n.first == n.end {
			words = append(words, n.word)
		}
		for next := n.first; next < n.end && depth <= further; next++ {
			visit(next, depth+1)
		}
	}
	if node := t.walk(0, opening+prefix); node != 0 {
		visit(node, 0)
	}
	slices.Sort(words)
	return words[:min(len(words), most)]
}
