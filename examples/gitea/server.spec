// A Gitea with two users and one repository, to which alice is signed in. It needs gitea, git and curl on PATH.
// `guispec explore --spec server.spec` needs no more than this.

define password   = "correct-horse"
define gitea      = "gitea --work-path {scratch} "
define user(name) = gitea + "admin user create --must-change-password=false --password " + password +
  " --username " + name + " --email " + name + "@example.com"

prepare copy "seed"
prepare command gitea + "migrate"
prepare command user("alice")
prepare command user("bob")
serve gitea + "web --port {port}"
prepare command "curl --fail --silent --show-error --user alice:" + password +
  " --data name=shop --data issue_labels=Default http://127.0.0.1:{port}/api/v1/user/repos"
reset restore "data"

app alice = "/alice/shop/issues"

widget signIn       = link "Sign In"
widget userName     = id "user_name"
widget userPassword = id "password"
widget newIssue     = link "New Issue"

setup once
  do click signIn
  do fill userName, "alice"
  do fill userPassword, password
  do press "Enter"

ready newIssue.visible && !signIn.visible
