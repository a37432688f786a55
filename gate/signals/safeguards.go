package signals

import "gitvow/gate/rules"

var safeguards = kind{rule: &rules.LostSafeguard, wants: func(string) bool { return false }}
