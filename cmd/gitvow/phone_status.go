package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/phone"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/findings/plain"
)

// phoneStatus holds no secret, since an agent may ask for it.
type phoneStatus struct {
	SetUp       bool      `json:"set_up"`
	Server      string    `json:"server,omitempty"`
	AccessToken bool      `json:"has_access_token"`
	Away        bool      `json:"away"`
	Declared    time.Time `json:"declared_away,omitzero"`
	LastInput   time.Time `json:"last_input,omitzero"`
	AwayAfter   string    `json:"away_after"`
	Hold        string    `json:"hold"`
}

func phoneStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether a phone is set up, and whether you count as away",
		Long: "Say whether a phone is set up, and whether you count as away at this terminal. " +
			"It shows no secret and contacts no server.",
		Example: "  gitvow phone status\n  gitvow phone status --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g := newGate()
			p, found, err := phone.Load(g.Home)
			if err != nil {
				return err
			}
			own, err := g.Policy(nil)
			if err != nil {
				return err
			}
			desk := presence.Of(g.Home, own.Approvals.AwayAfter)
			s := phoneStatus{
				SetUp: found, Server: p.Server, AccessToken: p.AccessToken != "", Away: desk.Away(cmd.Context()),
				LastInput: desk.LastInput(cmd.Context()),
				AwayAfter: own.Approvals.AwayAfter.String(), Hold: own.Approvals.Hold.String(),
			}
			if s.Declared, _, err = presence.Declared(g.Home).Load(); err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), s)
			}
			s.print(cmd.OutOrStdout())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (s phoneStatus) print(out io.Writer) {
	server := "not set up; run 'gitvow phone setup'"
	if s.SetUp {
		server = "through " + plain.Line(s.Server)
	}
	if s.AccessToken {
		server += ", with an access token"
	}
	you := "at your desk; last input " + plain.Ago(time.Since(s.LastInput))
	switch {
	case !s.Declared.IsZero():
		you = "away since " + s.Declared.Local().Format("Mon 15:04") + ", until 'gitvow back'"
	case s.Away:
		you = "away; last input " + plain.Ago(time.Since(s.LastInput))
	case s.LastInput.IsZero():
		you = "at your desk until 'gitvow away', since no input can be seen from here"
	}
	fmt.Fprintf(out, "Phone       %s\nYou         %s\nAway after  %s without input\nHold        %s\n", server, you,
		s.AwayAfter, s.Hold)
}
