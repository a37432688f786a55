package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// section is where a command appears: a heading in the help, or below another command.
type section string

const (
	sectionDaily     section = "Every day:"
	sectionSetup     section = "Set up:"
	sectionCard      section = "Answer from a script, or after the commit:"
	sectionRecord    section = "Read the record:"
	sectionPolicy    section = "Policy and providers:"
	sectionApprovals section = "Approve from elsewhere:"
	sectionHooks     section = "Called by agents and git:"

	underPolicy section = "policy"
)

// sections are the headings in the help's order.
var sections = []section{
	sectionDaily, sectionSetup, sectionCard, sectionRecord, sectionPolicy, sectionApprovals, sectionHooks,
}

var constructors = map[section][]func() *cobra.Command{}

// register adds a command. Each command's file calls it from init.
func register(in section, construct func() *cobra.Command) {
	constructors[in] = append(constructors[in], construct)
}

func init() {
	register(sectionPolicy, func() *cobra.Command {
		return parent("policy", "Write, test and trust a policy", built(underPolicy)...)
	})
}

// newRoot returns the command tree, and a flag that is set once the command line has been accepted.
func newRoot() (root *cobra.Command, started *bool) {
	started = new(bool)
	root = &cobra.Command{
		Use:   "gitvow",
		Short: "Stop what a coding agent cannot undo, and review the rest on one card at git commit",
		Long: `gitvow stops what a coding agent cannot undo before it runs, and puts
everything else that matters to you on one card at git commit. Your answers
become trailers.

New here? Try 'gitvow demo', then 'gitvow install' and 'gitvow scan'.`,
		Version:       versionWithCommit(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			*started = true
			return nil
		},
	}
	for _, in := range sections {
		root.AddGroup(&cobra.Group{ID: string(in), Title: string(in)})
		for _, cmd := range built(in) {
			cmd.GroupID = string(in)
			root.AddCommand(cmd)
		}
	}
	return root, started
}

func built(in section) []*cobra.Command {
	var commands []*cobra.Command
	for _, construct := range constructors[in] {
		commands = append(commands, construct())
	}
	return commands
}

// parent returns a command that only holds others. Unlike cobra's default, it fails on a misspelt one.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError(fmt.Sprintf("unknown command %q for %q", args[0], cmd.CommandPath()))
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(children...)
	return cmd
}
