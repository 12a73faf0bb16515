SHELL := bash
RUST_VERSION := 1.96.0

# The toolchain, build cache and development keys. They outlive a checkout.
export TACIT_CACHE ?= $(HOME)/.cache/tacit
export CARGO_TARGET_DIR := $(TACIT_CACHE)/target
export PATH := $(TACIT_CACHE)/rust-$(RUST_VERSION)/bin:$(TACIT_CACHE)/go/bin:$(PATH)

# Clippy runs inside the one real build; `cargo clippy` would compile the SDK a second time.
export RUSTC_WORKSPACE_WRAPPER := clippy-driver
export CLIPPY_ARGS := -Dwarnings

CARGO := $(TACIT_CACHE)/rust-$(RUST_VERSION)/bin/cargo
# Any other set of packages would get other features, and so rebuild its dependencies.
EVERYTHING := --release --locked --workspace

.PHONY: demo build test test-slow lint format bench setup setup-tests
.NOTPARALLEL:

demo: build
	target/release/tacit demo

build: setup
	$(CARGO) build $(EVERYTHING)
	@mkdir -p target/release
	@ln -sf "$(CARGO_TARGET_DIR)/release/tacit" "$(CARGO_TARGET_DIR)/release/tacit-node" target/release/

test: lint build
	$(CARGO) test $(EVERYTHING) --no-fail-fast

test-slow: setup-tests build
	$(CARGO) test $(EVERYTHING) --test system -- --ignored

lint: setup-tests
	$(CARGO) fmt --all --check
	shellcheck .ci/run scripts/*
	cd tests/lattigo && test -z "$$(gofmt -l . | tee /dev/stderr)" && go vet ./...

format: setup
	$(CARGO) fmt --all

bench: build
	target/release/tacit bench prover

setup:
	@scripts/setup $(RUST_VERSION)

setup-tests:
	@scripts/setup $(RUST_VERSION) --tests
