package signals

import "gitvow/gate/rules"

var containers = kind{rule: &rules.ContainerPrivilege, wants: func(string) bool { return false }}
