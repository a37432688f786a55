except: [{rule: wipe-database, match: {command: "dropdb scratch*", dir: api}, reason: it is made afresh}]
signals: {guards: [mayEdit]}
providers: [{name: routes, command: make routes, questions: [route_gate]}]
