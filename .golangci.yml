version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - gocognit
    - gocritic
    - gosec
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    gosec:
      # Running programs and opening files by name is the local stack's job, and the CLI's.
      excludes: [G204, G304, G702, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: indent-error-flow
        - name: unused-parameter
    testifylint:
      disable: [require-error]
    depguard:
      rules:
        api:
          files: ["${base-path}/api/**"]
          list-mode: strict
          allow: [$gostd, k8s.io/apimachinery, github.com/windlass-dev/windlass/api]
        rules:
          files: ["${base-path}/internal/rules/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - k8s.io/api/
            - k8s.io/apimachinery
            - github.com/looplab/fsm
            - github.com/robfig/cron/v3
            - github.com/Masterminds/semver/v3
            - github.com/Masterminds/sprig/v3
            - github.com/santhosh-tekuri/jsonschema/v6
            - github.com/tidwall/gjson
            - sigs.k8s.io/yaml
            - go.yaml.in/yaml/v3
            - github.com/windlass-dev/windlass/api
            - github.com/windlass-dev/windlass/internal/rules
          deny:
            - {pkg: os, desc: rules do no I/O}
            - {pkg: net/http, desc: rules do no I/O}
        activities:
          files: ["${base-path}/activities/**"]
          list-mode: lax
          allow:
            - github.com/windlass-dev/windlass/api
            - github.com/windlass-dev/windlass/activities/internal
            - github.com/windlass-dev/windlass/internal/rules
            - github.com/windlass-dev/windlass/internal/scheme
            - github.com/windlass-dev/windlass/internal/cluster/repository
            - github.com/windlass-dev/windlass/internal/cluster/sopsfile
            - github.com/windlass-dev/windlass/internal/dial
            - github.com/windlass-dev/windlass/internal/jet
            - github.com/windlass-dev/windlass/internal/site
            - github.com/windlass-dev/windlass/internal/tether
            - github.com/windlass-dev/windlass/internal/store
            - github.com/windlass-dev/windlass/internal/wake
          deny:
            - {pkg: github.com/windlass-dev/windlass, desc: activities build on the rules and the store}
        workflows:
          files: ["${base-path}/workflows/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - go.temporal.io/sdk
            - github.com/windlass-dev/windlass/api
            - github.com/windlass-dev/windlass/activities
            - github.com/windlass-dev/windlass/internal/rules
            - github.com/windlass-dev/windlass/workflows
        operator:
          files: ["${base-path}/internal/operator/**"]
          list-mode: lax
          allow:
            - github.com/windlass-dev/windlass/api
            - github.com/windlass-dev/windlass/internal/process
            # Admission answers PlanReviews. A rehearsal calls nothing but Kubernetes, and links no workflow.
            - github.com/windlass-dev/windlass/internal/rehearsal
            - github.com/windlass-dev/windlass/internal/restore
            - github.com/windlass-dev/windlass/internal/rules
            - github.com/windlass-dev/windlass/internal/scheme
            - github.com/windlass-dev/windlass/internal/wake
          deny:
            - {pkg: github.com/windlass-dev/windlass, desc: the operator knows workflows by name only}
            - {pkg: github.com/kong, desc: the operator calls nothing but Kubernetes and Temporal}
            - {pkg: github.com/Nerzal, desc: the operator calls nothing but Kubernetes and Temporal}
        production:
          files: [$all, "!${base-path}/internal/devstack/**", "!${base-path}/cmd/windlass-dev/**", "!${base-path}/tests/**"]
          list-mode: lax
          deny:
            - {pkg: github.com/windlass-dev/windlass/internal/devstack, desc: nothing that ships imports the local stack}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: (_test\.go|^tests/), linters: [gosec]}
formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/windlass-dev/windlass]
