package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// apps returns the spec's apps with what --app overrides, or one with no address if there is none.
func (j *Job) apps(model *spec.Model) ([]spec.App, error) {
	names := j.Spec.AppNames()
	if len(names) < 2 && j.Settings.App != "" && (names == nil || !strings.HasPrefix(j.Settings.App, names[0]+"=")) {
		return []spec.App{{Address: j.Settings.App, Folder: "."}}, nil
	}
	apps, err := model.Apps()
	if apps == nil || err != nil {
		return []spec.App{{}}, err
	}
	alike := !slices.ContainsFunc(apps, func(app spec.App) bool { return app.Address != apps[0].Address })
	for _, given := range j.Settings.Apps {
		name, address, _ := strings.Cut(given, "=")
		switch index := slices.Index(names, name); {
		case index >= 0:
			apps[index].Address, apps[index].Folder = address, "."
		case alike && (address == "" || strings.ContainsAny(name, ":/?.")):
			for index := range apps {
				apps[index].Address, apps[index].Folder = given, "."
			}
		default:
			return nil, verifier.Wrongf("--app must say which of %s it overrides, as in --app %s=URL%s", strings.Join(names, " and "), names[0], snapshot.DidYouMean(name, names))
		}
	}
	return apps, nil
}

// open starts a device for each of a seat's apps.
func (j *Job) open(ctx context.Context, own seat) (*target.Target, error) {
	if len(own.apps) == 1 {
		return target.Open(ctx, own.apps[0].Address, own.apps[0].Folder, own.options)
	}
	if own.options.Attach != "" {
		return nil, verifier.Wrongf("several apps cannot attach to one browser")
	}
	var members []target.Member
	var group target.Group
	for _, app := range own.apps {
		opened, err := group.Open(ctx, app.Address, app.Folder, own.options)
		if err != nil {
			err = fmt.Errorf("%s: %w", app.Name, err)
			for _, member := range members {
				err = errors.Join(err, member.Close())
			}
			return nil, err
		}
		members = append(members, target.Member{Name: app.Name, Target: opened})
	}
	return target.Join(members), nil
}
