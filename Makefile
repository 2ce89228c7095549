export CGO_ENABLED := 0

.PHONY: build test lint generate bench

build: ## the static binary, ./kindred
	go build -trimpath -o kindred ./cmd/kindred

test:
	go test ./...

lint: ## needs golangci-lint
	go vet ./...
	go -C kernels/_asm vet .
	golangci-lint run ./...
	cd kernels/_asm && golangci-lint run .

generate: ## the assembly, from kernels/_asm
	go generate ./kernels

bench: build ## needs PYTHON, with torch, and OPENBLAS, the path of libopenblas.so
	$(or $(PYTHON),python3) bench/peers/compare.py ./kindred $(or $(OPENBLAS),libopenblas.so.0)
