package mt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/search"
)

func ExampleAdapt() {
	err := mt.Adapt(context.Background(), mt.AdaptOptions{
		Run:  mt.Run{Out: "run"},
		From: "en", Standard: "nb", Variety: "nn",
		Train: "data/train.en-nb", Mono: "data/mono.nn",
	})
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleLoad() {
	translator, err := mt.Load("run/model.kin")
	if err != nil {
		log.Panic(err)
	}
	defer translator.Close()
	translations, err := translator.Translate(context.Background(), []string{"Open the file."}, search.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(translations[0].Text)
}
