package signals

import "gitvow/gate/rules"

var agentConfiguration = kind{rule: &rules.AgentConfiguration, wants: func(string) bool { return false }}
