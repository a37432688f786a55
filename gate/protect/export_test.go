package protect

// Rules returns every self-protection rule.
func Rules() []Rule {
	return []Rule{state, phoneSecret, personCommand, hookCommand, unknownCommand, policy, provider, gitHooks, clientHooks, markers}
}
