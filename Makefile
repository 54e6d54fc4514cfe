CONTROLLER_GEN := bin/tools/controller-gen
WORKFLOWCHECK := bin/tools/workflowcheck
MODULE := $(shell sed -n 's/^module //p' go.mod)
VERSION := $(shell sed -n 's/^version: //p' deploy/chart/Chart.yaml)

BIN ?= bin
PREFIX ?= /usr/local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# No program needs a C library, and linking is faster without one.
export CGO_ENABLED ?= 0

# The linter's cache keeps findings under the path of the checkout that made them, so two checkouts cannot share one.
export GOLANGCI_LINT_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/windlass/lint-$(firstword $(shell echo "$(CURDIR)" | cksum))

# The tests that run again with the delivery group in an etcd of its own. A dot runs them all.
ISOLATED_TESTS ?= DeliveryStorage|Bindings|SolArFiles

FUZZ ?= .
FUZZTIME ?= 15s

.PHONY: build install dist demo test test-short fuzz bench chaos lint generate fixtures tools clean

COMMANDS := $(notdir $(wildcard cmd/*))
SERVICES := $(filter-out windlass%,$(COMMANDS))
PROGRAMS := $(filter windlass%,$(COMMANDS)) $(addprefix windlass-,$(SERVICES))
ALIASES := kubectl-windlass roverctl

build: ## Build every program into bin/
	go build $(BUILDFLAGS) -o "$(BIN)/" ./cmd/...
	cd "$(BIN)" && for name in $(SERVICES); do mv $$name windlass-$$name || exit; done
	cd "$(BIN)" && for name in $(ALIASES); do ln -sf windlass $$name || exit; done

install: build ## Copy them to $(PREFIX)/bin
	to="$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))/bin" && mkdir -p "$$to" && \
	  install $(addprefix "$(BIN)"/,$(PROGRAMS)) "$$to" && cp -Pf $(addprefix "$(BIN)"/,$(ALIASES)) "$$to"

dist: ## Put an archive for each of PLATFORMS, the chart and their checksums into dist/
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
	  os=$${platform%/*}; arch=$${platform#*/}; name=windlass-$(VERSION)-$$os-$$arch; \
	  GOOS=$$os GOARCH=$$arch $(MAKE) build BIN=dist/$$name/bin BUILDFLAGS="-trimpath -ldflags=-s"; \
	  cp -R LICENSE README.md docs examples deploy dist/$$name; \
	  rm dist/$$name/examples/*.go dist/$$name/deploy/*.go; \
	  tar -czf dist/$$name.tar.gz -C dist $$name; \
	  rm -r dist/$$name; \
	done
	go run ./internal/chart/generate -archive dist
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) windlass-* > checksums.txt

demo: ## Start the local stack and play the quickstart
	go build -o bin/ ./cmd/windlass ./cmd/windlass-dev
	bin/windlass dev demo

# The end-to-end tests go first: they begin with those that mostly wait, and the other packages use that time.
test: ## Run the unit, replay and end-to-end tests
	go test -count=1 -vet=off -timeout 45m -parallel 6 $(TESTFLAGS) ./tests/e2e ./...
	go test -count=1 -vet=off -timeout 20m -parallel 6 $(TESTFLAGS) ./tests/e2e -run '$(ISOLATED_TESTS)' -args -isolated-storage

test-short: ## Run the tests that need no outside program
	go test -short ./...

# Only Windlass's own packages are instrumented: "go test -fuzz" would compile every library again.
fuzz: ## Run each fuzz test whose name matches FUZZ for FUZZTIME
	@for dir in $$(grep -rlE --include='*_test.go' '^func Fuzz.*($(FUZZ))' . | xargs -n1 dirname | sort -u); do \
	  go test -c -vet=off -gcflags='$(MODULE)/...=-d=libfuzzer' -o bin/fuzz.test $$dir || exit; \
	  for name in $$(bin/fuzz.test -test.list '^Fuzz.*($(FUZZ))'); do \
	    echo "== $$name"; \
	    (cd $$dir && "$(CURDIR)/bin/fuzz.test" -test.run - -test.fuzz "^$$name$$" -test.fuzztime $(FUZZTIME) -test.fuzzminimizetime 2s -test.fuzzcachedir "$(CURDIR)/bin/fuzz") || failed=1; \
	  done; \
	done; exit $${failed:-0}

bench: ## Measure everything on a stack of its own, and then the bursts with Temporal on PostgreSQL
	go run ./tests/bench -json bin/bench.json $(BENCHFLAGS)
	$(if $(BENCHFLAGS),,go run ./tests/bench -json bin/bench-postgres.json -postgres -only floor,apis,scale)

chaos: ## Kill and spoil the parts of a stack of its own, and check the outcome
	go run ./tests/chaos $(CHAOSFLAGS)

lint: $(WORKFLOWCHECK) ## Needs golangci-lint 2 on PATH
	golangci-lint run ./...
	go vet ./...
	$(WORKFLOWCHECK) -config workflowcheck.yaml ./workflows/...

generate: $(CONTROLLER_GEN) ## Rewrite the CRDs, deep-copy functions, plain manifests, Flux's health checks and docs/schemas
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=deploy/crds
	go run ./internal/chart/generate
	go test ./internal/server/rest -run TestPublished -count=1 -vet=off -update

fixtures: ## Add real histories to tests/replay and stored objects to tests/compat; those that exist stay
	go test -count=1 -timeout 30m -parallel 6 ./tests/e2e -args -record

tools: $(CONTROLLER_GEN) $(WORKFLOWCHECK) ## Build what lint and generate need

clean:
	rm -rf bin dist

$(CONTROLLER_GEN):
	GOBIN=$(CURDIR)/bin/tools go install sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0

$(WORKFLOWCHECK):
	GOBIN=$(CURDIR)/bin/tools go install go.temporal.io/sdk/contrib/tools/workflowcheck@v0.6.0
