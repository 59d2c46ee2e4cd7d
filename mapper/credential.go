package mapper

import "regexp"

var credentialName = regexp.MustCompile(`(?i)cookie|auth(?:$|[^o]|oriz)|token|secret|passw|session|signature|credential|csrf|xsrf|jwt|(?:^|[-_]|api)key$`)

// IsCredential reports whether the name of a header, a cookie, a query parameter or a capability suggests a credential.
func IsCredential(name string) bool { return credentialName.MatchString(name) }
