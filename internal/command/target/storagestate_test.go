package target

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestAResetGetsTheSavedCookiesThatABrowserWouldSend(t *testing.T) {
	const saved = `{"cookies": [
		{"name": "sid", "value": "a b", "domain": ".shop.test", "path": "/api"}, {"name": "flag", "value": "file", "url": "http://shop.test/"},
		{"name": "other", "value": "1", "url": "http://other.test/"}, {"name": "deep", "value": "1", "url": "http://shop.test/admin/"},
		{"name": "secure", "value": "1", "url": "https://shop.test/"}, {"name": "old", "value": "1", "url": "http://shop.test/", "expires": 5}]}`
	file, request := filepath.Join(t.TempDir(), "login.json"), httptest.NewRequest("POST", "http://shop.test/api/reset", nil)
	if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Cookie", "flag=given")
	if err := addSavedCookies(request, file); err != nil || request.Header.Get("Cookie") != "flag=given; sid=a b" {
		t.Errorf("got %q, %v", request.Header.Get("Cookie"), err)
	}
}
