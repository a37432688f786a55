disable: [push-branch]
rules: [{name: tests, match: {command: "go test*"}, action: allow}]
tools: {list_tables: {action: allow}}
providers: [{name: routes, command: ./.gitvow/routes, questions: [route_gate]}]
