GOLANGCI_LINT ?= golangci-lint
# How long `make fuzz` spends on each target.
FUZZTIME ?= 30s
# Vetting for another system compiles every dependency again, only for its types.
UNOPTIMISED = -gcflags='all=-N -l'
# What --version prints. Go itself records no commit in a git worktree, or under -buildvcs=false.
STAMP = -ldflags "-X github.com/guispec/guispec/internal/command/job.commit=$(shell test -e .git && git describe --always --abbrev=12 --dirty=+dirty)"

.PHONY: build setup demo test test-drafts test-diff test-apps test-devices lint fuzz bench conformance servers components diff record rank traffic spin

build:
	CGO_ENABLED=0 go build $(STAMP) -o guispec ./cmd/guispec

.PHONY: install
install:
	CGO_ENABLED=0 go install $(STAMP) ./cmd/guispec

setup:
	@scripts/setup

demo: setup build
	./guispec run examples/calculator.spec --out guispec-out/calculator
	@echo
	./guispec run examples/calculator.spec --app "examples/calculator.html?fault" --out guispec-out/faulty; test $$? -eq 1
	@echo
	@echo "The calculator passed, and its faulty variant was caught. Open the reports:"
	@echo "  $(CURDIR)/guispec-out/calculator/report.html"
	@echo "  $(CURDIR)/guispec-out/faulty/report.html"

# The slowest packages go first, so that the others run beside them.
test: setup
	@scripts/devices/desktop
	go test ./cmd/guispec ./verifier ./...

# Drafts whole specs. Each draft takes thousands of events.
test-drafts: setup
	@scripts/devices/desktop
	go test -tags drafts -run '^TestDraftOf' ./internal/authoring/draft ./cmd/guispec

# Compares builds of small pages. Each difference is confirmed in several runs.
test-diff: setup
	go test -tags diffs -run '^TestDiff' ./cmd/guispec ./verifier/compare

# Compares trees, roles and names with Chromium's own, and an APK's counts with dexdump's, on real apps, which it fetches from npm.
# It also drives the component libraries, served apps and exported tests.
test-apps: setup
	scripts/devices/dexdump
	go test -tags realapps -run '^TestRealApps' ./scripts/export ./...

# The devices that need Firefox, Selenium Grid, Appium, GTK 4, PostgreSQL or the right to capture packets. The tests start their servers on loopback.
test-devices: setup
	scripts/devices/desktop all
	scripts/devices/webdriver
	scripts/devices/android
	scripts/devices/capture
	scripts/devices/servers postgresql
	scripts/devices/editor
	PATH="$(CURDIR)/.cache/bin:$$PATH" go test -tags devices -run '^TestDevices' ./...

lint: node_modules/.package-lock.json
	go vet -tags devices,diffs,drafts,realapps,study ./...
	GOOS=windows go vet $(UNOPTIMISED) ./...
	GOOS=darwin go vet $(UNOPTIMISED) ./...
	$(GOLANGCI_LINT) run
	npm run --silent lint
	for page in ci diff; do \
		sed -n '/^```yaml/,/^```$$/{/^```/!p;}' docs/$$page.md | go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 - || exit; \
	done

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.PHONY: extension
lint: editors/node_modules/.package-lock.json

editors/node_modules/.package-lock.json: editors/package-lock.json
	cd editors && npm ci --no-audit --no-fund

# Packages the VS Code extension. Only this needs vsce, so the linters do not install it.
extension: editors/node_modules/.package-lock.json
	cd editors && npx --yes @vscode/vsce@3.2.2 package --allow-missing-repository --skip-license --out guispec.vsix

# Go fuzzes one target at a time.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		targets=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$targets" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x $$package; \
		done; \
	done

bench: setup build
	scripts/devices/webdriver
	scripts/devices/servers gitea
	PATH="$(CURDIR)/.cache/bin:$$PATH" go run ./scripts/bench

conformance: setup build
	go run ./scripts/conformance

# Installs Gitea and PocketBase, runs their specs, finds the faults planted in them, and explores them.
servers: setup build
	scripts/devices/servers gitea pocketbase
	PATH="$(CURDIR)/.cache/bin:$$PATH" go run ./scripts/servers

components: setup
	go run ./scripts/components

# Compares real apps with themselves and with their last releases, and plants faults in TodoMVC, which takes hours.
diff: setup build
	scripts/devices/servers gitea pocketbase
	PATH="$(CURDIR)/.cache/bin:$$PATH" go run ./scripts/diff

# Records a job on TodoMVC and one on Gitea, and runs their specs on sound and faulty builds.
record: setup build
	scripts/devices/servers gitea
	PATH="$(CURDIR)/.cache/bin:$$PATH" go run ./scripts/record

# Runs every strategy of explore on five real apps, which takes hours. It goes on where it was stopped.
rank: setup
	go run ./scripts/rank

# Calibrates the example player's property, and tries it on 100 playbacks. It needs a quiet machine, and the right to capture.
traffic: setup
	@scripts/devices/capture
	go test -count 1 -tags study -run TestStudy -timeout 20m -v ./examples/player

spin: build
	scripts/spin/run
