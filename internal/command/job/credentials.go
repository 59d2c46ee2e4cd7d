package job

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/storagestate"
	"github.com/guispec/guispec/spec"
)

// A shorter value, such as the 1 of "DNT: 1", cannot be told from the app's own text.
const (
	shortestValue      = 6
	shortestCredential = 4
)

var passwordInURL = regexp.MustCompile(`\w://[^\s/?#":]*:([^\s/?#"]+)@`)

// Masker returns what hides the secrets of a spec and the credentials in the flags, for one who does not run that spec.
func Masker(loaded *spec.Spec, flags *settings.Settings) spec.Masker {
	if merged, err := flags.For(loaded); err == nil {
		flags = merged
	}
	(&Job{Spec: loaded, Settings: flags}).hideCredentials()
	return loaded.Masker()
}

// hideCredentials has the spec mask the values of headers, cookies and a storage state, and the passwords in URLs, which an app may show or throw.
func (j *Job) hideCredentials() {
	device := j.Settings.Device
	addresses, public := slices.Concat(j.Settings.Apps, []string{j.Settings.App, device.Server, device.Attach}), j.Spec.Files[0].Path
	if j.diff != nil {
		addresses = append(addresses, j.diff.Old)
	}
	apps, _ := j.apps(j.Spec.NewModel(spec.Environment{})) // Open reports what is wrong with them.
	for _, app := range apps {
		if address, err := url.Parse(app.Address); err == nil {
			public += " " + address.Host + address.Opaque + address.Path
		}
	}
	// A word of the app's own address, such as "staging", is no secret, and no command would work without it.
	isPublic := func(value string) bool { return strings.Contains(strings.ToLower(public), strings.ToLower(value)) }
	devices := j.devices()
	j.hideStorageStates(devices, isPublic)
	hide := func(name, value string, shortest int) {
		if len(value) >= shortest && !isPublic(value) {
			j.Spec.Hide(name, value)
		}
	}
	hideNamed := func(name, value string) {
		if mapper.IsCredential(name) {
			hide(name, value, shortestCredential)
		} else {
			hide(name, value, shortestValue)
		}
	}
	for _, own := range devices {
		for name, values := range own.Headers {
			for _, value := range values {
				for _, part := range partsOfHeader(name, value) {
					hideNamed(name, part)
				}
			}
		}
		for _, cookie := range own.Cookies {
			hideNamed(cookie.Name, cookie.Value)
			if decoded, err := url.PathUnescape(cookie.Value); err == nil {
				hideNamed(cookie.Name, decoded)
			}
		}
	}
	for _, file := range j.Spec.Files {
		addresses = append(addresses, file.Text)
	}
	for _, match := range passwordInURL.FindAllStringSubmatch(strings.Join(addresses, "\n"), -1) {
		hide("password", match[1], shortestCredential)
		if decoded, err := url.PathUnescape(match[1]); err == nil {
			hide("password", decoded, shortestCredential)
		}
	}
}

// Every spelling of a secret is looked for in every text, so a storage state gets that only for its likeliest credentials.
const (
	mostSpelledOut    = 6
	longestSpelledOut = 256
)

// plainName matches what can stand for a secret in any text, an event's too.
var plainName = regexp.MustCompile(`[\pL\pN_.:-]{1,40}`)

// devices returns the options of each worker's, which may differ by worker(). Open reports what is wrong with them.
func (j *Job) devices() []mapper.Options {
	all := []mapper.Options{j.Settings.Device}
	for worker := 1; j.flags != nil && worker < j.Settings.Workers; worker++ {
		if own, err := j.flags.ForWorker(j.Spec, worker); err == nil {
			all = append(all, own.Device)
		}
	}
	return all
}

func (j *Job) hideStorageStates(devices []mapper.Options, isPublic func(string) bool) {
	var paths, bulk []string
	for _, own := range devices {
		if own.StorageState != "" && !slices.Contains(paths, own.StorageState) {
			paths, bulk = append(paths, own.StorageState), append(bulk, j.hideStorageState(own.StorageState, isPublic)...)
		}
	}
	if paths != nil {
		j.Spec.HideInBulk(bulk...)
	}
}

// hideStorageState hides a file's likeliest credentials, and returns the names and values of the rest.
func (j *Job) hideStorageState(path string, isPublic func(string) bool) []string {
	state, err := storagestate.Read(path)
	if err != nil {
		return nil // Open reports what is wrong with it.
	}
	var bulk []string
	spelledOut := 0
	for _, secret := range state.Secrets() {
		name := plainName.FindString(secret.Name)
		if name == "" || strings.Contains(secret.Name, secret.Value) {
			name = "storage-state"
		}
		switch {
		case isPublic(secret.Value):
		case spelledOut < mostSpelledOut && len(secret.Value) <= longestSpelledOut:
			spelledOut++
			j.Spec.Hide(name, secret.Value)
		default:
			bulk = append(bulk, name, secret.Value)
		}
	}
	return bulk
}

// partsOfHeader returns a value, and what an app may take out of it: a scheme's token, Basic's password, each cookie.
func partsOfHeader(name, value string) []string {
	parts := []string{value}
	if strings.EqualFold(name, "Cookie") {
		for pair := range strings.SplitSeq(value, ";") {
			if _, own, _ := strings.Cut(pair, "="); len(own) >= shortestValue {
				parts = append(parts, own)
			}
		}
	} else if scheme, token, found := strings.Cut(value, " "); found && mapper.IsCredential(name) {
		parts = append(parts, token)
		if decoded, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			_, password, _ := strings.Cut(string(decoded), ":")
			parts = append(parts, password)
		}
	}
	return parts
}
