package eval_test

import (
	"fmt"
	"log"

	"github.com/kindred-mt/kindred/eval"
)

func ExampleCorpus() {
	hyps := []string{"The cat sat on the mat.", "She does not live here."}
	refs := []string{"The cat is on the mat.", "She does not live here now."}
	for _, metric := range []eval.Metric{eval.BLEU{}, eval.ChrF{WordOrder: 2}, eval.TER{}} {
		result, err := eval.Corpus(metric, hyps, refs)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s = %.1f\n", result.Name, result.Score)
	}
	// Output:
	// BLEU = 58.5
	// chrF2++ = 76.3
	// TER = 25.0
}

func ExampleBLEU() {
	metric := eval.BLEU{Tokenizer: eval.TokenizerIntl, Lowercase: true}
	result, err := eval.Corpus(metric, []string{"Eg kjem ikke heim i dag."}, []string{"Eg kjem ikkje heim i dag."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Detail)
	// Output: 85.7/66.7/40.0/25.0 (BP = 1.000 ratio = 1.000 hyp_len = 7 ref_len = 7)
}

func ExampleFairnessOf() {
	f, err := eval.FairnessOf([]eval.Community{
		{Name: "ar", Score: 21.2, Standard: true},
		{Name: "afb", Score: 20.1}, {Name: "apc", Score: 8.1}, {Name: "ary", Score: 7.4}, {Name: "aeb", Score: 4.6},
	}, eval.DefaultAlpha)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.1f %.4f\n", f.Macro, f.MaxMin, f.Entropy.Total)
	// Output: 10.05 16.6 0.1598
}
