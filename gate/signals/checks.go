package signals

import "gitvow/gate/rules"

var checks = kind{rule: &rules.LoosenedCheck, wants: func(string) bool { return false }}
