package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/guispec/guispec/mapper/internal/w3c"
)

// ErrShared says that two devices might have driven the same phone.
var ErrShared = errors.New("several workers cannot share one phone: give each its own appium:udid in its capabilities, " +
	"or give none and name a Selenium Grid with --webdriver, or run with one worker")

// ErrUnsaid says that the capabilities leave open what only the user may decide: which phone to use, or whether to delete data on it.
var ErrUnsaid = errors.New("guispec does not guess")

// namedPhone returns the phone or emulator that the capabilities ask for, or "" if any will do.
func namedPhone(wanted w3c.Capabilities) string {
	return fmt.Sprint(cmp.Or(capability(wanted, "udid"), capability(wanted, "avd"), any("")))
}

func (d *Device) isOnGrid(ctx context.Context) (bool, error) {
	var status struct{ Nodes []any }
	err := d.server.Call(ctx, http.MethodGet, "status", nil, &status)
	return status.Nodes != nil, explain(err, d.server)
}

// choosePhone names the server's only phone in the capabilities. Appium would take the first of several, while a Grid is there to choose.
func (d *Device) choosePhone(ctx context.Context) error {
	if namedPhone(d.wanted) != "" {
		return nil
	}
	if isGrid, err := d.isOnGrid(ctx); err != nil || isGrid {
		return err
	}
	phones, err := d.listPhones(ctx)
	if len(phones) > 1 {
		return fmt.Errorf(`%w which phone to use, and %s has %d (%s): name one with {"appium:udid": %q} in --capabilities`,
			ErrUnsaid, d.server, len(phones), strings.Join(phones, ", "), phones[0])
	}
	if len(phones) == 1 {
		d.wanted = withCapabilities(d.wanted, fields{"udid": phones[0]})
	}
	return err
}

var listedPhonePattern = regexp.MustCompile(`(\S+) \([^()]*\)`)

// listPhones asks for a version of Android that no phone has. The driver has no command for a
// list, but its refusal holds one, and comes before it changes any phone. A server that chooses in another way gives none.
func (d *Device) listPhones(ctx context.Context) (phones []string, err error) {
	session, err := d.server.Open(ctx, withCapabilities(d.wanted, fields{"platformVersion": "0.0", "noReset": true, "fullReset": false}))
	if err == nil {
		return nil, session.Close()
	}
	refusal, refused := errors.AsType[*w3c.Error](err)
	if !refused || says(err, noPhone) || says(err, "Error getting device platform version") {
		return nil, explain(err, d.server)
	}
	_, list, _ := strings.Cut(refusal.Error(), "The following are available: ")
	for _, listed := range listedPhonePattern.FindAllStringSubmatch(list, -1) {
		phones = append(phones, listed[1])
	}
	return phones, nil
}

// claims holds, for each server, the phones that this process's open devices asked for. "" stands for any phone.
var claims = struct {
	sync.Mutex
	phones map[string][]string
}{phones: map[string][]string{}}

// serialPattern matches a phone's serial number, which unlike an emulator's port or an address means the same on every server.
var serialPattern = regexp.MustCompile(`^[0-9A-Za-z]{8,}$`)

// claim refuses a second device on a phone before its session starts, since that would end the first one's.
func (d *Device) claim(ctx context.Context) (release func(), err error) {
	address, phone := d.server.String(), namedPhone(d.wanted)
	isSerial := capability(d.wanted, "udid") != nil && serialPattern.MatchString(phone)
	claims.Lock()
	taken := slices.Clone(claims.phones[address])
	for _, elsewhere := range claims.phones {
		if isSerial && slices.Contains(elsewhere, phone) {
			taken = append(taken, phone)
		}
	}
	claims.phones[address] = append(claims.phones[address], phone)
	claims.Unlock()
	release = sync.OnceFunc(func() {
		claims.Lock()
		defer claims.Unlock()
		place := slices.Index(claims.phones[address], phone)
		claims.phones[address] = slices.Delete(claims.phones[address], place, place+1)
	})
	switch {
	case len(taken) == 0:
	case phone != "" && slices.Contains(taken, phone):
		err = ErrShared
	case phone == "" || slices.Contains(taken, ""):
		// Only a Grid gives each session a free phone.
		var isGrid bool
		if isGrid, err = d.isOnGrid(ctx); err == nil && !isGrid {
			err = ErrShared
		}
	}
	if err != nil {
		release()
	}
	return release, err
}
