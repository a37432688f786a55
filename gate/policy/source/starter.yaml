# These rules add to gitvow's built-in ones.
# Try a call with 'gitvow check -- COMMAND'; run the tests with 'gitvow policy test'.
version: 1
rules:
  - name: migrations
    match: {path: "**/migrations/**"}
    action: ask # an edit runs, and is put to you at the commit
    message: changes the database schema
  - name: no-deploy
    match: {kind: shell, command: "make deploy*"}
    action: deny
    message: Deploys go through CI. Open a pull request instead.
tests:
  - {path: db/migrations/001_users.sql, want: at-commit}
  - {command: make test && make deploy, want: deny}
  - {command: make test, want: no-opinion}
