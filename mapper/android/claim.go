package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/guispec/guispec/mapper/internal/w3c"
)

// ErrShared says that two devices might have driven the same phone.
var ErrShared = errors.New("several workers cannot share one phone: give each its own appium:udid in its capabilities, " +
	"or give none and name a Selenium Grid with --webdriver, or run with one worker")

// claims holds, for each server, the phones that this process's open devices asked for. "" stands for any phone.
var claims = struct {
	sync.Mutex
	phones map[string][]string
}{phones: map[string][]string{}}

// claim refuses a second device on a phone before its session starts, since that would end the first one's.
func claim(ctx context.Context, server *w3c.Server, wanted w3c.Capabilities) (release func(), err error) {
	address, phone := server.String(), fmt.Sprint(cmp.Or(capability(wanted, "udid"), capability(wanted, "avd"), any("")))
	claims.Lock()
	taken := slices.Clone(claims.phones[address])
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
		// Appium gives any session the first phone. A Grid gives it a free one.
		var status struct{ Nodes []any }
		if err = explain(server.Call(ctx, http.MethodGet, "status", nil, &status), server, wanted); err == nil && status.Nodes == nil {
			err = ErrShared
		}
	}
	if err != nil {
		release()
	}
	return release, err
}
