CONTROLLER_GEN := bin/tools/controller-gen
WORKFLOWCHECK := bin/tools/workflowcheck

.PHONY: build demo test test-short bench lint generate histories clean

build: ## Build every program into bin/
	go build -o bin/ ./cmd/...
	mv bin/operator bin/windlass-operator
	mv bin/worker bin/windlass-worker
	mv bin/server bin/windlass-server
	ln -sf windlass bin/kubectl-windlass

demo: ## Start the local stack and play the quickstart
	go build -o bin/ ./cmd/windlass ./cmd/windlass-dev
	bin/windlass dev demo

test: ## Run the unit, replay and end-to-end tests
	go test -count=1 -timeout 20m -parallel 6 $(TESTFLAGS) ./...

test-short: ## Run the tests that need no outside program
	go test -short ./...

bench: ## Measure a burst of Rovers on a stack of its own
	go run ./tests/bench $(BENCHFLAGS)

lint: $(WORKFLOWCHECK) ## Needs golangci-lint 2 on PATH
	golangci-lint run ./...
	go vet ./...
	$(WORKFLOWCHECK) -config workflowcheck.yaml ./workflows/...

generate: $(CONTROLLER_GEN) ## Rewrite the CRDs and deep-copy functions
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=deploy/crds

histories: ## Add real histories to tests/replay; those that exist stay
	go test -count=1 -timeout 20m -parallel 6 ./tests/e2e -args -record $(CURDIR)/tests/replay/histories

clean:
	rm -rf bin

$(CONTROLLER_GEN):
	GOBIN=$(CURDIR)/bin/tools go install sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0

$(WORKFLOWCHECK):
	GOBIN=$(CURDIR)/bin/tools go install go.temporal.io/sdk/contrib/tools/workflowcheck@v0.6.0
