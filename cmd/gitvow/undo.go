package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/undo"
	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gate/keep"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

func init() { register(sectionDaily, undoCommand) }

type undoFlags struct {
	turn                    string
	list, json, forget, all bool
}

func undoCommand() *cobra.Command {
	var flags undoFlags
	cmd := &cobra.Command{
		Use:   "undo [PATH...]",
		Short: "Bring back what an agent deleted or overwrote",
		Long: `Bring back files, folders, branches and stashes that an agent destroyed. gitvow keeps a copy
of whatever git does not have, for 30 days.

On a terminal, with no arguments, pick from a list with a preview. A PATH may be a file, a
folder, a branch, or the word stash. Whatever a restore would overwrite is kept first.

Content, mode, time, symlinks and empty folders come back as they were. A mere edit is taken
back only for a file that you name or pick. A branch whose name is in use comes back as
NAME-COMMIT.`,
		Example: `  gitvow undo
  gitvow undo .env drafts
  gitvow undo --turn
  gitvow undo --list
  gitvow undo --turn=3 notes.md
  gitvow undo --forget secrets.txt`,
		RunE: func(cmd *cobra.Command, names []string) error { return runUndo(cmd, flags, names) },
	}
	cmd.Flags().StringVar(&flags.turn, "turn", "", "only the last turn, or the one with this `number` in the list")
	cmd.Flags().Lookup("turn").NoOptDefVal = "last"
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the copies, and restore nothing")
	cmd.Flags().BoolVar(&flags.json, "json", false, "list them as JSON")
	cmd.Flags().BoolVar(&flags.forget, "forget", false, "delete the copies of PATH, of --turn or of --all")
	cmd.Flags().BoolVar(&flags.all, "all", false, "take in every project, not only this one")
	cmd.MarkFlagsMutuallyExclusive("list", "forget")
	cmd.MarkFlagsMutuallyExclusive("json", "forget")
	return cmd
}

func (flags undoFlags) choice(names []string) (undo.Choice, error) {
	choice := undo.Choice{Everywhere: flags.all, Names: names}
	if flags.turn == "last" && len(names) > 0 {
		if _, err := strconv.Atoi(names[0]); err == nil { // --turn 3
			flags.turn, choice.Names = names[0], names[1:]
		}
	}
	switch flags.turn {
	case "":
	case "last":
		choice.Turn = undo.LastTurn
	default:
		number, err := strconv.Atoi(flags.turn)
		if err != nil || number < 1 {
			return choice, usageError("--turn takes a number that 'gitvow undo --list' shows")
		}
		choice.Turn = number
	}
	if slices.Contains(names, "") {
		return choice, usageError("a PATH is empty")
	}
	if flags.forget && len(names) == 0 && flags.turn == "" && !flags.all {
		return choice, usageError("say what to forget: a PATH, --turn, or --all for every copy")
	}
	return choice, nil
}

func runUndo(cmd *cobra.Command, flags undoFlags, names []string) error {
	choice, err := flags.choice(names)
	if err != nil {
		return err
	}
	if flags.forget {
		if err := personOnly(cmd, nil); err != nil {
			return err
		}
	}
	home, homeErr := os.UserHomeDir()
	dir, dirErr := os.Getwd()
	if err := errors.Join(homeErr, dirErr); err != nil {
		return err
	}
	store, dir := keep.Of(home), gitx.Resolve(dir)
	choice.Project = dir
	if repo, err := gitx.Find(dir); err == nil {
		choice.Project, choice.Main = repo.Root, repo.Main()
		warn(cmd.ErrOrStderr(), store.CatchUp(repo, time.Now().UTC()))
	}
	warn(cmd.ErrOrStderr(), store.Prune(time.Now()))
	listing, unread, err := undo.Open(store, dir, choice)
	warn(cmd.ErrOrStderr(), unread)
	if flags.forget {
		return forgetCopies(cmd, listing, choice, err)
	}
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	switch scripted := len(choice.Names) > 0 || choice.Turn != 0; {
	case flags.json:
		return writeJSON(out, listing.Entries())
	case len(listing.Turns) == 0:
		fmt.Fprintln(out, "Nothing is kept for this project.")
		return nil
	case flags.list:
		listing.List(out)
		return nil
	case scripted:
		return restoreCopies(cmd, listing, choice.Project, home, listing.Wanted(choice))
	case !canPick():
		listing.List(out)
		fmt.Fprintln(out, "\nRestore with 'gitvow undo PATH...', or a whole turn with 'gitvow undo --turn=N'.")
		return nil
	}
	picked, offered, err := listing.Pick(os.Stdin, os.Stdout)
	left := offered && len(picked) == 0
	if err != nil || left {
		return err
	}
	return restoreCopies(cmd, listing, choice.Project, home, picked)
}

// canPick reports whether a person can use the picker. Its preview reads the store, which an agent may not.
func canPick() bool {
	linear := os.Getenv("TERM") == "dumb" || !slices.Contains([]string{"", "0", "false"}, os.Getenv("ACCESSIBLE"))
	return isTerminal(os.Stdin) && isTerminal(os.Stdout) && !linear && signOfAgent() == ""
}

// forgetCopies goes on if a name has no listed copy, since there may be one from the start of a turn.
func forgetCopies(cmd *cobra.Command, listing undo.Listing, choice undo.Choice, unlisted error) error {
	if unlisted != nil && !errors.Is(unlisted, undo.ErrNoCopy) {
		return unlisted
	}
	count, err := listing.Forget(choice)
	if err == nil && count == 0 {
		err = unlisted
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Forgot %s.\n", plain.Count(count, "kept version"))
	}
	return err
}

func restoreCopies(cmd *cobra.Command, listing undo.Listing, project, home string, copies []keep.Copy) error {
	if _, inAgentShell := agents.InShell(os.Getenv); inAgentShell {
		if guarded := guardedAmong(listing, home, copies); guarded != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: restoring %s is for a person, since it decides how gitvow runs.\n"+
				"Name the other files, or ask the person to run 'gitvow undo'.\n", plain.Line(guarded))
			return exitBlocked
		}
	}
	results, err := listing.Store.Restore(project, copies, time.Now().UTC())
	if err != nil {
		return err
	}
	if failed := listing.Report(cmd.OutOrStdout(), cmd.ErrOrStderr(), results); failed > 0 {
		return fmt.Errorf("%d of them could not be restored, and stay kept", failed)
	}
	return nil
}

// guardedAmong returns a file that self-protection keeps an agent from writing, or "".
func guardedAmong(listing undo.Listing, home string, copies []keep.Copy) string {
	edit := call.Call{Kind: call.Edit, Tool: "Write", Dir: listing.Dir}
	for _, c := range copies {
		if c.Tip == nil && listing.Store.State(c) != keep.InPlace {
			edit.Files = append(edit.Files, call.File{Path: c.Path})
		}
	}
	facts := rules.Facts{Clients: agents.LazyFootprint(os.Getenv)}
	matches, _ := rules.Judge(scene.Replayed(edit, home), facts) // it fails only on SQL
	for _, m := range matches {
		if m.Layer == verdict.Protection {
			return m.Part
		}
	}
	return ""
}
