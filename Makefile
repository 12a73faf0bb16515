SHELL := bash
RUST_VERSION := 1.96.0

# The toolchain, build cache and development keys. They outlive a checkout.
export TACIT_CACHE ?= $(HOME)/.cache/tacit
export CARGO_TARGET_DIR := $(TACIT_CACHE)/target
export PATH := $(TACIT_CACHE)/rust-$(RUST_VERSION)/bin:$(TACIT_CACHE)/go/bin:$(TACIT_CACHE)/node/bin:$(PATH)
export PATH := $(PATH):/usr/sbin:$(TACIT_CACHE)/debian/usr/sbin:$(TACIT_CACHE)/debian/usr/bin
export TACIT_PYTHON := $(TACIT_CACHE)/python/bin/python
export RUFF_CACHE_DIR := $(TACIT_CACHE)/ruff
export MYPY_CACHE_DIR := $(TACIT_CACHE)/mypy

# Clippy runs inside the one real build; `cargo clippy` would compile the SDK a second time.
export RUSTC_WORKSPACE_WRAPPER := clippy-driver
export CLIPPY_ARGS := -Dwarnings

CARGO := $(TACIT_CACHE)/rust-$(RUST_VERSION)/bin/cargo
# Any other set of packages would get other features, and so rebuild its dependencies.
EVERYTHING := --release --locked --workspace

BUILT := $(CARGO_TARGET_DIR)/release
WITH_PROGRAMS := PATH="$(BUILT):$(TACIT_CACHE)/tools/debug:$$PATH"
TEST_PAGE := cd ui && TACIT_BIN="$(BUILT)/tacit" npm test

.PHONY: demo page build test test-slow lint format bench bench-blocks dist metadata setup setup-tests
.PHONY: test-page test-guides test-chaos test-simulation fuzz
.PHONY: instruments weights try-runtime omni-node test-omni-node zombienet zombienet-relay
.NOTPARALLEL:

demo: build
	target/release/tacit demo

page: setup
	@tools/scripts/page

build: page
	$(CARGO) build $(EVERYTHING)
	@mkdir -p target/release
	@ln -sf "$(CARGO_TARGET_DIR)/release/tacit" "$(CARGO_TARGET_DIR)/release/tacit-node" target/release/

test: lint build
	$(CARGO) test $(EVERYTHING) --no-fail-fast
	$(TEST_PAGE)

test-page: setup-tests build
	$(TEST_PAGE)

test-slow: setup-tests build
	$(CARGO) test $(EVERYTHING) --test system -- --ignored --skip omni_node --skip guides --skip chaos

test-guides: setup-tests build
	$(CARGO) test $(EVERYTHING) --test system -- --ignored --nocapture guides

test-chaos: setup-tests build
	$(CARGO) test $(EVERYTHING) --test system -- --ignored --nocapture chaos

test-simulation: setup
	TACIT_HISTORIES=$${TACIT_HISTORIES:-10000} $(CARGO) test $(EVERYTHING) --test simulation -- --nocapture

fuzz: setup
	TACIT_FUZZ_SCALE=$${TACIT_FUZZ_SCALE:-100} TACIT_FUZZ_SEED=$${TACIT_FUZZ_SEED:-$$RANDOM} \
		$(CARGO) test $(EVERYTHING) --test fuzz

lint: setup-tests
	$(CARGO) fmt --all --check
	shellcheck .ci/run tools/scripts/* tests/guides/follow zombienet/{check,collator,run}
	promtool check config deploy/prometheus.yml >/dev/null && promtool test rules tests/deploy/alerts.yml
	cd tests/lattigo && test -z "$$(gofmt -l . | tee /dev/stderr)" && go vet ./...
	$(TACIT_PYTHON) -m ruff check tests/references
	$(TACIT_PYTHON) -m ruff format --check tests/references
	cd tests/references && $(TACIT_PYTHON) -m mypy --strict .
	cd tests/polkadot-js && node_modules/.bin/eslint .
	cd ui && npm run --silent lint

format: setup-tests
	$(CARGO) fmt --all
	$(TACIT_PYTHON) -m ruff format tests/references
	cd ui && npm run --silent format

bench: setup-tests build
	target/release/tacit bench prover
	target/release/tacit bench treasury
	$(TACIT_PYTHON) tests/references/bench.py target/release/tacit

bench-blocks: setup
	$(CARGO) build $(EVERYTHING) --bins --examples
	"$(BUILT)/examples/full_blocks"

dist: build
	tools/scripts/dist "$(CARGO_TARGET_DIR)/release" target/dist

metadata: setup-tests build
	TACIT_WRITE_METADATA=1 $(CARGO) test $(EVERYTHING) --test system metadata

# `frame-benchmarking-cli` would build a runtime of its own, for a command that is not used.
instruments: setup
	SKIP_FRAME_STORAGE_ACCESS_TEST_RUNTIME_WASM_BUILD=1 \
		$(CARGO) build $(EVERYTHING) --features tacit-instruments/instrumented

# On one thread, so that no weight counts on a node's spare cores. Run it on an idle machine.
weights: instruments
	RAYON_NUM_THREADS=1 "$(BUILT)/tacit-instruments" weights consortium .
	RAYON_NUM_THREADS=1 "$(BUILT)/tacit-instruments" weights parachain .
	$(CARGO) fmt --all

try-runtime: setup-tests instruments
	$(WITH_PROGRAMS) tools/scripts/try-upgrade

omni-node: build
	tools/scripts/build-sdk-programs polkadot-omni-node
	@ln -sf "$(TACIT_CACHE)/tools/debug/polkadot-omni-node" "$(BUILT)/"

test-omni-node: setup-tests omni-node
	$(CARGO) test $(EVERYTHING) --test system -- --ignored omni_node

zombienet: setup-tests build
	tools/scripts/build-sdk-programs zombie-cli
	$(WITH_PROGRAMS) zombienet/run consortium

zombienet-relay: setup-tests build
	tools/scripts/build-sdk-programs polkadot polkadot-omni-node zombie-cli
	$(WITH_PROGRAMS) zombienet/run relay

setup:
	@tools/scripts/setup $(RUST_VERSION)

setup-tests:
	@tools/scripts/setup $(RUST_VERSION) --tests
