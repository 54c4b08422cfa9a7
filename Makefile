VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 30s

LINTER_VERSION := v2.15.0
LINTER := bin/$(LINTER_VERSION)/golangci-lint
NPM := web/node_modules/.package-lock.json
BROWSER_PACKAGES := ./internal/app/... ./engine/...

.PHONY: build site serve test lint release bench fuzz chromium firefox

# bin/debatch, with the playground in it.
build: site
	CGO_ENABLED=0 go build -trimpath -tags playground -ldflags "-s -w -X main.version=$(VERSION)" -o bin/debatch ./cmd/debatch

# The static site in dist/. Compressing the engine takes about three minutes, once for each change to it.
site: $(NPM)
	go run ./build/site -out dist -zip internal/siteserver/site.zip

serve: build
	bin/debatch serve

# The test in Firefox runs too, where Firefox is installed.
test: $(NPM) chromium
	go test -count=1 -timeout 30m ./...

lint: $(NPM) $(LINTER)
	go vet ./...
	GOOS=js GOARCH=wasm go vet $(BROWSER_PACKAGES)
	$(LINTER) run ./...
	GOOS=js GOARCH=wasm $(LINTER) run ./internal/app/wasm/...
	npm --prefix web run lint

# Archives and their checksums in release/.
release: site
	go run ./build/release -version $(VERSION)

# For options: make bench BENCH=-help
bench:
	go run ./build/bench $(BENCH)

# Every fuzz target in turn, for FUZZTIME each.
fuzz:
	@set -e; for package in $$(go list ./... | grep -v '/e2e$$'); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

$(NPM): web/package.json web/package-lock.json
	npm --prefix web ci --no-audit --no-fund

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# These install a browser where that takes no password, as in a container. Elsewhere the tests say how to get one.
chromium:
	$(call install,$(or $(DEBATCH_CHROMIUM),chromium),chromium fonts-dejavu-core fonts-liberation)

firefox:
	$(call install,$(or $(DEBATCH_FIREFOX),firefox-esr),firefox-esr)

# $(call install,PROGRAM,PACKAGES)
define install
@if ! command -v "$(1)" >/dev/null && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
	apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $(2); \
fi
endef
