# These rules add to gitvow's built-in ones. The examples apply once you take out their #.
# Try a call with 'gitvow check -- COMMAND'; run the tests with 'gitvow policy test'.
version: 1
rules:
#  - name: billing
#    match: {path: "**/billing/**"}
#    action: ask # an edit runs, and is put to you at the commit
#    message: changes how customers are charged
#  - name: no-deploy
#    match: {command: "make deploy"}
#    action: deny
#    message: Deploys go through CI. Open a pull request instead.
tests:
#  - {path: src/billing/invoice.go, want: at-commit}
#  - {command: make test && make deploy, want: deny}
#  - {command: make test, want: no-opinion}
