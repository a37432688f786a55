package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"gitvow/card/phone"
)

func init() {
	register(sectionApprovals, func() *cobra.Command {
		return parent("phone", "Answer agents on your phone while you are away",
			phoneSetupCommand(), phoneStatusCommand(), phoneTryCommand(), phoneRemoveCommand())
	})
}

// ownPhone returns the phone that the user has set up.
func ownPhone() (phone.Phone, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return phone.Phone{}, err
	}
	p, found, err := phone.Load(home)
	if !found && err == nil {
		err = errors.New("no phone is set up; run 'gitvow phone setup'")
	}
	return p, err
}
