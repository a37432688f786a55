package signals

import "gitvow/gate/rules"

var secrets = kind{rule: &rules.AddedSecret, wants: func(string) bool { return false }}
