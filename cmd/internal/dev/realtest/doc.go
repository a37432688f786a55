// Package realtest drives the real agent clients, with gitvow installed, against
// a scripted model on loopback. Its tests need the "real" build tag, and tmux
// and the clients on PATH; .ci/run installs them.
package realtest
