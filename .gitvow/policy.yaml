# gitvow's own policy. It adds to the built-in rules; 'gitvow policy test' runs the tests below.
version: 1

rules:
  - name: permanent-formats
    match: {path: "findings/{seal,trailer}/*.go"}
    when: '!path.endsWith("_test.go")'
    action: ask
    message: changes a format that is written into users' history for good
  - name: trust-terms
    match: {path: gate/policy/loosening.go}
    action: ask
    message: rewording a term takes away the trust that users have given
  - name: dependencies
    match: {path: go.mod}
    action: ask
    message: changes a dependency, and every library in gitvow-hook slows every tool call
  - name: no-replace
    match: {kind: shell, command: "go mod edit *-replace*"}
    action: deny
    message: A replace directive breaks 'go install'. Change the dependency upstream instead.

providers:
  - {name: promises, command: ./.gitvow/promises, questions: [gate_bearing]}

tests:
  - {path: findings/seal/seal.go, want: at-commit}
  - {path: findings/seal/seal_test.go, want: no-opinion}
  - {command: sed -i s/allow/permit/ gate/policy/loosening.go, want: at-commit}
  - {command: go mod edit -replace example.test/a=../a, want: deny}
  - {command: go test ./..., want: no-opinion}
