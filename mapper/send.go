package mapper

import (
	"crypto/tls"
	"net/http"
)

// Send makes one request from outside the browser. A redirect counts as the answer, so that the headers go nowhere else.
func (o Options) Send(request *http.Request) (*http.Response, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: o.Insecure}}
	client := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return client.Do(request)
}
