package signals

import "gitvow/gate/rules"

var protections = kind{rule: &rules.WeakenedProtection, wants: func(string) bool { return false }}
