package apk

import (
	"errors"
	"strings"

	"github.com/guispec/guispec/internal/explore/apk/resource"
	"github.com/guispec/guispec/internal/explore/reach"
)

// The resource IDs of attributes in Android's namespace.
const (
	nameAttribute      = 0x01010003
	idAttribute        = 0x010100d0
	clickableAttribute = 0x010100e5
	layoutAttribute    = 0x010100f2
	onClickAttribute   = 0x0101026f
)

var componentElements = map[string]reach.Measure{
	"activity": reach.Screens, "service": reach.Services, "receiver": reach.Receivers, "provider": reach.Providers,
}

type manifest struct {
	appPackage string
	// components says what each declared class is.
	components map[string]reach.Measure
}

func parseManifest(data []byte) (manifest, error) {
	elements, err := resource.ParseXML(data)
	if err != nil {
		return manifest{}, err
	}
	m := manifest{appPackage: elements[0].Plain["package"].Text, components: map[string]reach.Measure{}}
	// The package is a folder's name on the phone, so it is no longer than a file's name.
	if elements[0].Name != "manifest" || m.appPackage == "" || len(m.appPackage) > 255 {
		return manifest{}, errors.New("it does not begin with a <manifest> that names a package")
	}
	for _, element := range elements {
		measure, isComponent := componentElements[element.Name]
		// A <provider> under <queries> belongs to another app, and has no name.
		if name := element.Android[nameAttribute].Text; isComponent && name != "" {
			m.components[m.className(name)] = measure
		}
	}
	return m, nil
}

func (m manifest) className(name string) string {
	switch strings.Index(name, ".") {
	case 0:
		return m.appPackage + name
	case -1:
		return m.appPackage + "." + name
	}
	return name
}
