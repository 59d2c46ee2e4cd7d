package child

import (
	"net"
	"sync"
)

// givenPorts keeps two programs from getting the same port before either listens on it.
var givenPorts sync.Map

// FreePort returns a port of loopback on which nothing listens, for a program that is about to start.
func FreePort() (string, error) {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		if err := listener.Close(); err != nil {
			return "", err
		}
		if _, isGiven := givenPorts.LoadOrStore(port, true); !isGiven {
			return port, nil
		}
	}
}
