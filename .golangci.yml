version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # The core's tests import it with a dot, and some loops only drain ticks.
      - path: _test\.go
        text: "dot-imports|empty-block|ST1001"
      # Spinning is the point of these loops.
      - path: cmd/gameloop/internal/(compare|demo)/|hitchy/
        text: empty-block
      # These fields are reached only by reflection.
      - path: internal/codec/codec_test\.go
        text: "field \\w+ is unused"
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
