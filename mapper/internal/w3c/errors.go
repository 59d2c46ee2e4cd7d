package w3c

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Code is one of the protocol's error codes. errors.Is finds it in an *Error.
type Code string

func (c Code) Error() string { return string(c) }

// The codes that a device acts on.
const (
	InvalidArgument      Code = "invalid argument"
	InvalidSessionID     Code = "invalid session id"
	JavaScriptError      Code = "javascript error"
	NoSuchAlert          Code = "no such alert"
	NoSuchElement        Code = "no such element"
	NoSuchFrame          Code = "no such frame"
	NoSuchWindow         Code = "no such window"
	NotInteractable      Code = "element not interactable"
	OutOfBounds          Code = "move target out of bounds"
	ScriptTimeout        Code = "script timeout"
	SessionNotCreated    Code = "session not created"
	StaleElement         Code = "stale element reference"
	Timeout              Code = "timeout"
	UnexpectedAlertOpen  Code = "unexpected alert open"
	UnknownCommand       Code = "unknown command"
	UnknownError         Code = "unknown error"
	UnknownMethod        Code = "unknown method"
	UnsupportedOperation Code = "unsupported operation"
)

// Error is an error that a server reported.
type Error struct {
	Code    Code   `json:"error"`
	Message string `json:"message"`
}

// causePattern matches the start of a line in which chromedriver gives the cause of the line before.
var causePattern = regexp.MustCompile(`\nfrom [a-z ]+: `)

// Error keeps to the message's first line and its causes, since servers append stack traces and their machine's details.
func (e *Error) Error() string {
	line, _, _ := strings.Cut(causePattern.ReplaceAllString(strings.TrimSpace(e.Message), ": "), "\n")
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, string(e.Code)) {
		return line
	}
	return strings.TrimSuffix(string(e.Code)+": "+line, ": ")
}

func (e *Error) Unwrap() error { return e.Code }

// refusalPattern matches how a Grid passes on its driver's "invalid argument", of which it keeps only
// the HTTP status, and how it refuses a capability's name itself.
var refusalPattern = regexp.MustCompile(`(?s)Response code 400\. Message: (.*)|(Illegal key values seen in w3c capabilities.*)`)

// refusal returns the InvalidArgument that a Grid has wrapped in another error, or else the error as it is.
func refusal(err error) error {
	reported, isReported := errors.AsType[*Error](err)
	if !isReported {
		return err
	}
	found := refusalPattern.FindStringSubmatch(reported.Message)
	if found == nil {
		return err
	}
	return &Error{Code: InvalidArgument, Message: found[1] + found[2]}
}

// Unreachable says that nothing answered at a server's address.
type Unreachable struct {
	Address string
	Cause   error
}

func (u *Unreachable) Error() string { return fmt.Sprintf("cannot reach %s: %v", u.Address, u.Cause) }
func (u *Unreachable) Unwrap() error { return u.Cause }
