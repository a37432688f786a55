package signals

import "gitvow/gate/rules"

var dependencies = kind{rule: &rules.NewDependency, wants: func(string) bool { return false }}
