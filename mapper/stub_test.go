package mapper

import (
	"strings"
	"testing"
)

func TestRequestPatterns(t *testing.T) {
	const app = "http://127.0.0.1:8000/shop/"
	for text, requests := range map[string]map[string]bool{
		"/api/rates": {
			"GET http://127.0.0.1:8000/api/rates?x=1": true, "POST http://127.0.0.1:8000/api/rates": true,
			"GET http://127.0.0.1:8000/api/rates/2": false, "GET http://127.0.0.1:9000/api/rates": false,
		},
		"post https://Pay.example/v1/*": {
			"POST https://pay.example/v1/a/b": true, "GET https://pay.example/v1/a": false, "POST http://pay.example/v1/a": false,
			"POST https://pay.example.evil.test/v1/a": false, "POST https://other.test/?https://pay.example/v1/a": false,
		},
		"*.tiles.example":   {"GET https://a.tiles.example/1/2.png": true, "GET http://b.tiles.example/": true, "GET https://other.test/a.tiles.example": false},
		"**/rates":          {"GET https://bank.test:8443/v2/rates": true, "GET https://bank.test/v2/rates/1": false},
		"/find?q=grüne tee": nil,
		"/größe?q=a*":       {"GET http://127.0.0.1:8000/gr%C3%B6%C3%9Fe?q=ab": true, "GET http://127.0.0.1:8000/gr%C3%B6%C3%9Fe?q=b": false},
		"/a.b(c)":           {"GET http://127.0.0.1:8000/a.b(c)": true, "GET http://127.0.0.1:8000/aXb(c)": false},
		"api/rates":         nil,
		"POST":              nil,
		"":                  nil,
	} {
		pattern, err := ParseRequestPattern(text)
		if (err == nil) != (requests != nil) {
			t.Errorf("%q: %v", text, err)
			continue
		}
		for request, want := range requests {
			if method, address, _ := strings.Cut(request, " "); pattern.Matches(app, method, address) != want {
				t.Errorf("%q matches %s: %v", text, request, !want)
			}
		}
	}
}
