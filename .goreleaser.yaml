version: 2
project_name: gitvow

before:
  hooks:
    - go run -tags manpages ./cmd/gitvow manpages build/man
    - sh -c 'gzip -nf build/man/*.1'
    - mkdir -p build/completions
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/gitvow completion $shell >build/completions/gitvow.$shell; done'

builds:
  - &build
    id: gitvow
    main: ./cmd/gitvow
    binary: gitvow
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }} -X main.releaseCommit={{ .FullCommit }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: gitvow-hook
    main: ./cmd/gitvow-hook
    binary: gitvow-hook

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/*.svg
      - src: build/man/*
        dst: man
      - src: build/completions/*
        dst: completions

nfpms:
  - formats: [deb]
    maintainer: The gitvow authors
    license: MIT
    section: vcs
    description: |-
      Review tool for coding agents, integrated with git
      Stops what an agent cannot undo before it runs, and puts everything else
      that matters to a person on one card at git commit.
    dependencies: [git]
    contents:
      - {src: build/man/*, dst: /usr/share/man/man1/}
      - {src: build/completions/gitvow.bash, dst: /usr/share/bash-completion/completions/gitvow}
      - {src: build/completions/gitvow.zsh, dst: /usr/share/zsh/vendor-completions/_gitvow}
      - {src: build/completions/gitvow.fish, dst: /usr/share/fish/vendor_completions.d/gitvow.fish}
      - {src: docs/*.md, dst: /usr/share/doc/gitvow/}
      - {src: LICENSE, dst: /usr/share/doc/gitvow/copyright}

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"

changelog:
  disable: true

release:
  github:
    owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "gitvow" }}'
    name: gitvow
