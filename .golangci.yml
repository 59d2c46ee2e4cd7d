version: "2"

run:
  tests: true
  build-tags: [devices, diffs, drafts, realapps, study]

linters:
  default: standard
  enable: [depguard, errorlint, govet, misspell, nilerr, staticcheck, unconvert, unparam]
  settings:
    # Imports run one way, as docs/architecture.md lists them. A room's source may import only the packages of ours that it lists.
    depguard:
      rules:
        plumbing:
          list-mode: lax
          files: ["${base-path}/internal/child/**", "${base-path}/internal/textfile/**", "!$test"]
          deny: &ours [{pkg: github.com/guispec/guispec/, desc: imports run one way}]
        snapshot:
          list-mode: lax
          files: ["${base-path}/snapshot/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/textfile
        mapper:
          list-mode: lax
          files: ["${base-path}/mapper/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/mapper
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/child
            - github.com/guispec/guispec/internal/textfile
        spec:
          list-mode: lax
          files: ["${base-path}/spec/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/spec/internal
            - github.com/guispec/guispec/mapper$
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/textfile
        gen:
          list-mode: lax
          files: ["${base-path}/gen/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/textfile
        verifier:
          list-mode: lax
          files: ["${base-path}/verifier/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/verifier
            - github.com/guispec/guispec/gen$
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/mapper$
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/child
            - github.com/guispec/guispec/internal/textfile
        reports:
          list-mode: lax
          files: ["${base-path}/reports/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/verifier
            - github.com/guispec/guispec/gen$
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/mapper$
            - github.com/guispec/guispec/snapshot$
        phrases:
          list-mode: lax
          files: ["${base-path}/features/phrases/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/gen$
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/snapshot
        export:
          list-mode: lax
          files: ["${base-path}/internal/export/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/gen$
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/mapper$
            - github.com/guispec/guispec/snapshot
        exploring:
          list-mode: lax
          files: ["${base-path}/internal/explore/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/internal/explore
            - github.com/guispec/guispec/internal/command/output$
            - github.com/guispec/guispec/reports
            - github.com/guispec/guispec/verifier
            - github.com/guispec/guispec/gen
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/mapper$
            - github.com/guispec/guispec/mapper/android/logcat
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/textfile
        draft:
          list-mode: lax
          files: ["${base-path}/internal/authoring/draft/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/internal/explore
            - github.com/guispec/guispec/reports
            - github.com/guispec/guispec/verifier
            - github.com/guispec/guispec/gen
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/mapper$
            - github.com/guispec/guispec/snapshot
        lsp:
          list-mode: lax
          files: ["${base-path}/internal/authoring/lsp/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/internal/command/output$
            - github.com/guispec/guispec/gen$
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/textfile
        command:
          list-mode: lax
          files: ["${base-path}/internal/command/**", "!$test"]
          deny: *ours
          allow:
            - github.com/guispec/guispec/internal/command
            - github.com/guispec/guispec/internal/authoring/draft
            - github.com/guispec/guispec/internal/explore
            - github.com/guispec/guispec/internal/export
            - github.com/guispec/guispec/features/phrases
            - github.com/guispec/guispec/reports
            - github.com/guispec/guispec/verifier
            - github.com/guispec/guispec/gen
            - github.com/guispec/guispec/spec$
            - github.com/guispec/guispec/mapper
            - github.com/guispec/guispec/snapshot
            - github.com/guispec/guispec/internal/child
            - github.com/guispec/guispec/internal/textfile
  exclusions:
    # Closing what was only read, and printing to a terminal, have no error worth handling.
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
