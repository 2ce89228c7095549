export CGO_ENABLED := 0

.PHONY: build dist distcheck test lint emulated cuda-test gpu-check generate bench bench-features

build: ## the static binary, ./kindred; TAGS=cuda, mpi or cuda,mpi makes one that loads those libraries
	go build -trimpath -buildvcs=false -ldflags=-s -tags "$(TAGS)" -o kindred ./cmd/kindred

dist: ## a release, in dist/; TARGETS="linux/amd64 ..." chooses the systems
	go run ./internal/dist $(TARGETS)

distcheck: dist ## the release repeats, builds and runs with no network; needs Linux
	internal/dist/check.sh $(TARGETS)

test:
	go test ./...

# golangci-lint's cache holds absolute paths, so two checkouts that share it report each other's files.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/dist/lint-cache
lint: ## needs golangci-lint
	go vet ./...
	go vet -tags cuda,mpi ./...
	go -C kernels/_asm vet ./...
	golangci-lint run ./...
	golangci-lint run --build-tags cuda,mpi ./...
	GOARCH=arm64 golangci-lint run ./kernels
	cd kernels/_asm && golangci-lint run ./...

emulated: ## the kernels' tests on other CPUs; needs qemu-user
	KINDRED_EXPECT_ISA=avx2 GOARCH=amd64 go test -exec 'qemu-x86_64 -cpu Haswell' ./kernels
	KINDRED_EXPECT_ISA=portable GOARCH=amd64 go test -exec 'qemu-x86_64 -cpu Nehalem' -run 'ISA|ElementwiseKernels' ./kernels
	KINDRED_EXPECT_ISA=neon GOARCH=arm64 go test -exec 'qemu-aarch64 -cpu cortex-a72' ./kernels
	KINDRED_EXPECT_ISA=neon-dot GOARCH=arm64 go test -exec 'qemu-aarch64 -cpu cortex-a76' ./kernels
	KINDRED_EXPECT_ISA=neon-bf16 GOARCH=arm64 go test -exec 'qemu-aarch64 -cpu max' ./kernels ./tensor/cpu ./autograd ./nn

# CUDA names a toolkit of version 13. Only NVRTC and the headers are used.
CUDA ?= /usr/local/cuda
STANDIN := $(CURDIR)/dist/standin

cuda-test: ## the CUDA tests, on stand-ins for the GPU; needs g++
	$(MAKE) -s -C kernels/cuda/testdata/standin OUT=$(STANDIN) CUDA=$(CUDA)
	LD_LIBRARY_PATH=$(STANDIN):$(CUDA)/lib:$(CUDA)/lib64 go test -count=1 -tags cuda ./kernels/cuda ./tensor/cuda
	LD_LIBRARY_PATH=$(STANDIN):$(CUDA)/lib:$(CUDA)/lib64 go test -count=1 -tags cuda -run GPU ./cmd/kindred

gpu-check: ## dist/gpu-check, a folder to copy to a GPU host, where its run checks and measures CUDA
	go build -trimpath -ldflags=-s -tags cuda -o dist/gpu-check/kindred ./cmd/kindred
	go test -c -trimpath -ldflags=-s -tags cuda -o dist/gpu-check/cuda.test ./tensor/cuda
	cp bench/peers/torch_train.py bench/peers/gpu.py dist/gpu-check/
	cp bench/gpu-check.sh dist/gpu-check/run

generate: ## the assembly, from kernels/_asm, and the names of languages
	go generate ./kernels ./internal/langcode

bench-features: build ## the time of each feature of translation; docs/performance.md says what MODEL and the rest name
	go test ./bench -run '^$$' -bench Features -benchtime 1x -timeout 0 -serve.model '$(abspath $(MODEL))' -serve.text '$(abspath $(SENTENCES))' \
		-features.to '$(TO)' -features.messages '$(abspath $(MESSAGES))' -features.glossary '$(abspath $(GLOSSARY))'

bench: build $(if $(MODEL),bench-features) ## the table in docs/results.md, which says what PYTHON, OPENBLAS, TEXT and BENCHFLAGS name
	$(or $(PYTHON),python3) bench/peers/compare.py ./kindred --into docs/results.md \
		$(if $(OPENBLAS),--openblas $(OPENBLAS)) $(if $(TEXT),--text $(TEXT)) $(BENCHFLAGS)
