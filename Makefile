SHELL := bash
RUST_VERSION := 1.96.0

# The toolchain, build cache and development keys. They outlive a checkout.
export TACIT_CACHE ?= $(HOME)/.cache/tacit
export CARGO_TARGET_DIR := $(TACIT_CACHE)/target
export PATH := $(TACIT_CACHE)/rust-$(RUST_VERSION)/bin:$(TACIT_CACHE)/go/bin:$(TACIT_CACHE)/node/bin:$(PATH)
export PATH := $(PATH):/usr/sbin:$(TACIT_CACHE)/debian/usr/sbin:$(TACIT_CACHE)/debian/usr/bin
export TACIT_PYTHON := $(TACIT_CACHE)/python/bin/python
export TACIT_COMPILED_RUNTIMES := $(TACIT_CACHE)/runtimes
export RUFF_CACHE_DIR := $(TACIT_CACHE)/ruff
export MYPY_CACHE_DIR := $(TACIT_CACHE)/mypy

# Clippy runs inside the one real build; `cargo clippy` would compile the SDK a second time.
export RUSTC_WORKSPACE_WRAPPER := clippy-driver
export CLIPPY_ARGS := -Dwarnings

# The SDK would otherwise compile an OpenSSL of its own, for a transport that the node does not open.
ifeq ($(shell uname),Linux)
export OPENSSL_NO_VENDOR := 1
endif

CORES := $(shell getconf _NPROCESSORS_ONLN)
# One job more than there are cores, since one runtime's build holds a job while it waits for the other's.
export CARGO_BUILD_JOBS ?= $(shell echo $$(($(CORES) + 1)))
# A whole-system test spends most of its time waiting for blocks.
NETWORKS ?= $(shell echo $$((2 * $(CORES))))

CARGO := $(TACIT_CACHE)/rust-$(RUST_VERSION)/bin/cargo
# Any other set of packages would get other features, and so rebuild its dependencies.
EVERYTHING := --release --locked --workspace
SYSTEM_TESTS := $(CARGO) test $(EVERYTHING) --test system --

BUILT := $(CARGO_TARGET_DIR)/release
WITH_PROGRAMS := PATH="$(BUILT):$(TACIT_CACHE)/tools/debug:$$PATH"
PYTHON_CLIENT := --config clients/python/pyproject.toml clients/python examples/python
RECORD_PASS := $(CURDIR)/tools/scripts/record-pass
SIDE_BY_SIDE := --no-print-directory --jobs --keep-going $(if $(filter output-sync,$(.FEATURES)),--output-sync)
SLOW := test-slow test-simulation test-chaos try-runtime bench-blocks bench-rival fuzz fuzz-coverage test-guides \
	test-omni-node zombienet zombienet-relay test-install

.PHONY: demo page build build-tests dist gpu-kit check test test-units test-system test-page test-python
.PHONY: test-all-slow $(SLOW) lint format bench bench-views metadata types instruments weights omni-node setup setup-tests

demo: build
	target/release/tacit demo

page: setup
	cd ui && npm run --silent build

build: setup
	$(CARGO) build $(EVERYTHING) --bin tacit --bin tacit-node
	@mkdir -p target/release
	@ln -sf "$(BUILT)/tacit" "$(BUILT)/tacit-node" target/release/

# Programs and tests together, so that no core waits for the last crate of either.
build-tests: setup
	$(CARGO) build $(EVERYTHING) --bins --examples --tests
	@$(MAKE) --no-print-directory build

check: format
	@TACIT_SKIP_PASSED=1 $(MAKE) $(SIDE_BY_SIDE) lint test-units

test:
	@$(MAKE) --no-print-directory --jobs setup-tests build-tests
	@$(MAKE) $(SIDE_BY_SIDE) test-system test-page test-python lint test-units

test-units: setup
	$(CARGO) test $(EVERYTHING) --no-fail-fast --config 'target."cfg(all())".runner=["$(RECORD_PASS)"]'

test-system: setup-tests build-tests
	$(SYSTEM_TESTS) --test-threads $(NETWORKS)

test-page: setup-tests build-tests
	cd ui && TACIT_BIN="$(BUILT)/tacit" npm test

test-python: setup-tests build-tests
	cd clients/python && TACIT_BIN="$(BUILT)/tacit" PYTHONPATH=src $(TACIT_PYTHON) -m unittest discover -s tests

test-all-slow:
	@TACIT_CEREMONY=$${TACIT_CEREMONY:-$(TACIT_CACHE)/slow/ceremony} tools/scripts/resume "$(TACIT_CACHE)/slow" $(SLOW)

test-slow: setup-tests build-tests
	$(SYSTEM_TESTS) --ignored --skip omni_node --skip guides --skip chaos --skip cargo_alone --skip beside_a_rival

test-guides: setup-tests build-tests
	$(SYSTEM_TESTS) --ignored --nocapture guides

test-chaos: setup-tests build-tests
	$(SYSTEM_TESTS) --ignored --nocapture chaos

test-install: setup-tests build-tests
	$(SYSTEM_TESTS) --ignored cargo_alone

test-simulation: setup
	TACIT_HISTORIES=$${TACIT_HISTORIES:-10000} $(CARGO) test $(EVERYTHING) --test simulation -- --nocapture

fuzz: setup-tests build-tests
	export TACIT_FUZZ_SCALE=$${TACIT_FUZZ_SCALE:-100} TACIT_FUZZ_SEED=$${TACIT_FUZZ_SEED:-$$RANDOM}; \
		$(CARGO) test $(EVERYTHING) --test fuzz && \
		$(CARGO) test $(EVERYTHING) --lib ::fuzz:: && \
		$(SYSTEM_TESTS) rpc_fuzz

fuzz-coverage: setup
	tools/scripts/fuzz-coverage $(TARGETS)

lint: setup-tests
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path tests/coverage/Cargo.toml --check
	$(CARGO) update --quiet --workspace --locked --manifest-path tests/coverage/Cargo.toml
	! grep -rnE 'json!|\bMap\b' clients/service/src
	$(TACIT_PYTHON) tools/scripts/import_cycles.py
	$(TACIT_PYTHON) tools/scripts/broken_links.py
	shellcheck .ci/run $(filter-out %.py,$(wildcard tools/scripts/*)) tests/guides/follow zombienet/{check,collator,run}
	promtool check config deploy/prometheus.yml >/dev/null && promtool test rules tests/deploy/alerts.yml
	test -z "$$(gofmt -l tests/gnark tests/lattigo | tee /dev/stderr)"
	go vet -C tests/gnark ./... && go vet -C tests/lattigo ./...
	$(TACIT_PYTHON) -m ruff check tests/references tools/scripts
	$(TACIT_PYTHON) -m ruff format --check tests/references tools/scripts
	cd tests/references && $(TACIT_PYTHON) -m mypy --strict . ../../tools/scripts
	$(TACIT_PYTHON) -m ruff check $(PYTHON_CLIENT)
	$(TACIT_PYTHON) -m ruff format --check $(PYTHON_CLIENT)
	$(TACIT_PYTHON) -m mypy --strict clients/python/src examples/python
	$(RECORD_PASS) tests/polkadot-js node_modules/.bin/eslint .
	$(RECORD_PASS) ui npm run --silent lint

format: setup-tests
	$(CARGO) fmt --all
	$(CARGO) fmt --manifest-path tests/coverage/Cargo.toml
	$(TACIT_PYTHON) -m ruff format tests/references tools/scripts
	$(TACIT_PYTHON) -m ruff format $(PYTHON_CLIENT)
	cd ui && npm run --silent format -- --log-level warn

bench: setup-tests build
	target/release/tacit bench prover
	go run -C tests/gnark . "$(BUILT)/tacit"
	target/release/tacit bench treasury
	target/release/tacit bench programs
	$(TACIT_PYTHON) tests/references/bench.py target/release/tacit

bench-blocks: build-tests
	"$(BUILT)/examples/full_blocks"

bench-views: setup-tests build-tests
	cd ui && TACIT_BIN="$(BUILT)/tacit" npx playwright test --config bench.config.ts

bench-rival: setup-tests build-tests
	$(SYSTEM_TESTS) --ignored --nocapture beside_a_rival

dist: build
	tools/scripts/dist "$(CARGO_TARGET_DIR)/release" target/dist

gpu-kit: setup
	$(CARGO) build $(EVERYTHING) --bin tacit-gpu-kit
	tools/scripts/gpu-kit "$(BUILT)" target/dist

metadata: build-tests
	TACIT_WRITE_METADATA=1 $(SYSTEM_TESTS) metadata

types: setup
	TACIT_WRITE_TYPES=1 $(CARGO) test $(EVERYTHING) --lib typescript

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

test-omni-node: setup-tests build-tests omni-node
	$(SYSTEM_TESTS) --ignored omni_node

zombienet: setup-tests build
	tools/scripts/build-sdk-programs zombie-cli
	$(WITH_PROGRAMS) zombienet/run consortium

zombienet-relay: setup-tests build
	tools/scripts/build-sdk-programs polkadot polkadot-omni-node zombie-cli
	$(WITH_PROGRAMS) zombienet/run relay

setup:
	@tools/scripts/setup $(RUST_VERSION)

setup-tests: setup
	@tools/scripts/setup $(RUST_VERSION) --tests
