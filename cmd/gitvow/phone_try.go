package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"gitvow/card/phone"
	"gitvow/card/style"
	"gitvow/cmd/internal/process"
)

// phoneTryCommand is "phone test", whose own name Go keeps for a file of tests.
func phoneTryCommand() *cobra.Command {
	var wait waitFlag
	cmd := &cobra.Command{
		Use:     "test",
		Short:   "Show the QR code again, and send a notification to tap",
		Long:    "Show how to subscribe, send a test notification, and wait until you tap its button.",
		Example: "  gitvow phone test",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := ownPhone()
			if err != nil {
				return err
			}
			return tryPhone(cmd, p, wait.value(cmd, true))
		},
	}
	wait.add(cmd)
	return cmd
}

// waitFlag is how long to wait for a tap.
type waitFlag time.Duration

func (w *waitFlag) add(cmd *cobra.Command) {
	cmd.Flags().DurationVar((*time.Duration)(w), "wait", 5*time.Minute,
		"how long to wait for a tap on the test notification; 0 sends none")
}

func (w *waitFlag) value(cmd *cobra.Command, byDefault bool) time.Duration {
	if !byDefault && !cmd.Flags().Changed("wait") {
		return 0
	}
	return time.Duration(*w)
}

func tryPhone(cmd *cobra.Command, p phone.Phone, wait time.Duration) error {
	out := cmd.OutOrStdout()
	if err := printSubscription(out, p); err != nil {
		return err
	}
	if wait <= 0 {
		fmt.Fprintln(out, "Once the phone is subscribed, try it with 'gitvow phone test'.")
		return nil
	}
	ctx, stop := process.UntilStopped(cmd.Context())
	defer stop()
	fmt.Fprintln(out, "Then tap the button on the test notification. Waiting; Ctrl-C to skip.")
	_, err := p.Ask(ctx, phone.Message{
		Title: "gitvow: test", Body: "Tap the button to show that this phone can answer.",
		Buttons: []phone.Button{{Label: "It works", Answer: phone.AllowOnce}},
	}, time.Now().Add(wait))
	switch {
	case err == nil:
		fmt.Fprintln(out, style.For(out).Good.Render("✓"),
			"Your phone answered. Run 'gitvow away' when you leave your desk.")
	case ctx.Err() != nil:
		fmt.Fprintln(out, "\nSkipped. Try the phone later with 'gitvow phone test'.")
		return nil
	case errors.Is(err, phone.ErrUnanswered):
		return fmt.Errorf("no tap came within %v; check that the phone is subscribed and can reach %s, "+
			"then run 'gitvow phone test'", wait, p.Server)
	}
	return err
}

func printSubscription(out io.Writer, p phone.Phone) error {
	code, err := qrcode.New(p.AppLink(), qrcode.Low)
	if err != nil {
		return err
	}
	ink := style.For(out)
	// A camera wants dark on light, whatever the theme. These two are outside the sixteen colours that themes change.
	paper := ink.Plain.Foreground(lipgloss.Color("231")).Background(lipgloss.Color("16"))
	fmt.Fprintln(out)
	for row := range strings.Lines(code.ToSmallString(false)) {
		fmt.Fprintln(out, " ", paper.Render(strings.TrimSuffix(row, "\n")))
	}
	fmt.Fprintf(out, "\nSubscribe in the ntfy app: scan the code on Android, or add the topic by hand.\n"+
		"  Server  %s\n  Topic   %s\n  Web     %s\n",
		p.Server, ink.Accent.Render(p.Topic), p.WebLink())
	fmt.Fprintln(out, "An iPhone cannot withdraw a notification, and only the newest has working buttons.")
	if p.Server == phone.PublicServer {
		fmt.Fprintln(out, "The public server takes 250 messages a day. After that, gitvow asks at your desk.")
	} else {
		fmt.Fprintln(out, "For an iPhone, set upstream-base-url on the server, or messages can take hours.")
	}
	if p.AccessToken != "" {
		fmt.Fprintln(out, "Log the app in to the server too.")
	}
	if strings.HasPrefix(p.Server, "http://") {
		fmt.Fprintln(out, ink.Warn.Render("This server has no TLS, so use it only on a network that you trust."))
	}
	fmt.Fprint(out, "Keep the topic secret: whoever can read it can answer for you.\n\n")
	return nil
}
