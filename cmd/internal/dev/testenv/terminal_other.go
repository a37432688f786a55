//go:build !unix

package testenv

func leaveTerminal() {}
