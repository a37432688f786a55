package remote

import (
	"testing"
	"time"

	"gitvow/card/phone"
	"gitvow/findings/disk/disktest"
)

func TestOpensFormat1(t *testing.T) {
	disktest.Holds(t, batches("../../../testdata/formats/v1/home").At("s"), sent{"s", []phone.Ticket{
		{ID: "T1", About: "edit auth/authz.go", Answers: []phone.Answer{"accept"}, Until: time.Date(2026, 9, 2, 10, 0, 0, 0, time.UTC)},
	}})
}
