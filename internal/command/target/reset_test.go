package target

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

func TestAResetThatIsTurnedAwayFails(t *testing.T) {
	for _, test := range []struct {
		status int
		next   string
		isDone bool
	}{
		{http.StatusSeeOther, "/", true},
		{http.StatusFound, "/login", true},
		{http.StatusFound, "/login?next=%2Freset", false},
		{http.StatusSeeOther, "/authorize?back=http%3A%2F%2Fapp.example%2Freset%3Fall", false},
		{http.StatusMovedPermanently, "/reset/", false},
		{http.StatusTemporaryRedirect, "/login", false},
	} {
		server := httptest.NewServer(http.RedirectHandler(test.next, test.status))
		err := (&Target{browser: mapper.Options{App: server.URL}}).Reset(t.Context(), spec.Reset{URL: "/reset"})
		server.Close()
		if (err == nil) != test.isDone || err != nil && !strings.Contains(err.Error(), test.next) {
			t.Errorf("%d to %s gave %v", test.status, test.next, err)
		}
	}
}
