package ui

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/spec"
)

// appHint stands where a new spec's app line will.
const appHint = `// Name the app here, such as: app "http://localhost:3000/"`

// appOf returns a spec's first app as --app would name it, or "".
func appOf(loaded *spec.Spec) string {
	apps, _ := loaded.NewModel(spec.Environment{}).Apps() // The lack of an app is reported when it is opened.
	if len(apps) == 0 {
		return ""
	}
	if app := apps[0]; app.Address != "" && target.IsLocal(app.Address) && !filepath.IsAbs(app.Address) {
		return app.Folder + string(filepath.Separator) + app.Address
	}
	return apps[0].Address
}

var userInAddress = regexp.MustCompile(`//[^/]*@`)

// shownApp is appOf for the page's heading.
func shownApp(loaded *spec.Spec) string {
	return strings.TrimPrefix(userInAddress.ReplaceAllString(appOf(loaded), "//"), "."+string(filepath.Separator))
}

func refusePassword(app string) error {
	if address, err := url.Parse(app); err == nil && address.User != nil {
		return wrong(`the app is written into the spec, which is no place for a password; leave App empty, and write: app secret("APP_URL")`)
	}
	return nil
}

type appNaming struct {
	editing
	App string
}

// nameApp returns the text with an app line for the app, which is given as --app takes it, in place of the one that it had.
func (s *Server) nameApp(asked appNaming) (string, error) {
	if err := s.allowApp(asked.App); err != nil {
		return "", err
	}
	loaded, err := s.salvage(asked.editing)
	if err != nil {
		return "", err
	}
	names, app, start := loaded.AppNames(), asked.App, "app "
	if name, address, _ := strings.Cut(app, "="); slices.Contains(names, name) {
		app, start = address, "app "+name+" = "
	} else if len(names) == 1 {
		start = "app " + names[0] + " = "
	} else if len(names) > 1 {
		return "", wrong("the spec has the apps %s; say which you mean, as in %s=%s", strings.Join(names, " and "), names[0], app)
	}
	if err := refusePassword(app); err != nil {
		return "", err
	}
	path := loaded.Files[0].Path
	line := start + strings.TrimPrefix(job.AppLine(path, app), "app ")
	lines := strings.Split(asked.Text, "\n")
	declares := regexp.MustCompile(`^\s*` + strings.ReplaceAll(strings.TrimSpace(start), " ", `\s*`) + `(\s|"|$)`)
	from := slices.IndexFunc(lines, func(own string) bool { return declares.MatchString(own) || own == appHint })
	if from < 0 {
		return line + "\n" + asked.Text, nil
	}
	if strings.HasPrefix(strings.Join(strings.Fields(lines[from]), " ")+" //", line+" //") {
		return asked.Text, nil
	}
	to := from + 1
	for _, statement := range loaded.Statements() {
		if statement.Place.File == path && statement.Place.Line == from+1 {
			to = statement.LastLine
		}
	}
	return strings.Join(slices.Replace(lines, from, to, line), "\n"), nil
}

// starting returns the spec and the flags for work that begins where the spec's strings do.
func (s *Server) starting(edited editing, arguments ...string) (*spec.Spec, *settings.Settings, error) {
	loaded, err := s.parse(edited)
	if err != nil {
		return nil, nil, wrong("the spec has errors, so its setup and its avoid lines cannot be followed; mend or remove those lines first\n%w", err)
	}
	flags, err := s.flags(arguments...)
	if err != nil {
		return nil, nil, err
	}
	prepared, err := job.New(loaded, flags)
	if err != nil {
		return nil, nil, loaded.Masker().Error(err)
	}
	if !prepared.HasApp() {
		return nil, nil, wrong("there is no app: name one in step 1")
	}
	return loaded, flags, nil
}
