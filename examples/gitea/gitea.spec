// Gitea's issue tracker: issues, labels and comments, with two users.

use "server.spec"

app bob = "/alice/shop/issues"

widget bobSignIn   = link "Sign In" in bob
widget bobName     = id "user_name" in bob
widget bobPassword = id "password"  in bob

setup once
  do click bobSignIn
  do fill bobName, "bob"
  do fill bobPassword, password
  do press "Enter"

ready newIssue.visible && !signIn.visible && !bobSignIn.visible

screen List   = id "issue-filters"
screen Form   = id "new-issue"
screen Issue  = css ".issue-title-header"
screen Labels = css ".issue-label-list"

// Issue n is issues[n - 1]. `at` is the one that alice has open.
state issues = []
state at     = 0
state shows  = "open"

define labelNames    = ["bug", "question"]
define open          = filter(issues, .open)
define listed        = reverse(filter(issues, shows == "all" || .open == (shows == "open")))
define issue         = issues[at]
define stored(index) = fetch("/api/v1/repos/alice/shop/issues/" + string(index + 1))

widget issuesTab       = css ".overflow-menu-items a[href$='/issues']"
widget issuesTab.count = css ".label"

expect issuesTab.count.text = len(open) == 0 ? "" : string(len(open))

// With nothing open, the list shows what is closed too.
action ShowList
  do   click issuesTab
  post shows = len(open) == 0 && len(issues) > 0 ? "all" : "open"
  goto List

disturb reload with ShowList

// The list

widget labelsLink  = link "Labels"
widget openTab     = link /^\d+ Open$/
widget closedTab   = link /^\d+ Closed$/
list   rows        = css "#issue-list > .flex-item"
widget rows.title  = css ".issue-title"
widget rows.labels = css ".labels-list"
widget rows.talk   = css ".flex-item-trailing"

expect openTab.text     = string(len(open)) + " Open"                  on List
expect closedTab.text   = string(len(issues) - len(open)) + " Closed"  on List
expect rows.title.text  = map(listed, .title)                          on List
expect rows.labels.text = map(listed, join(.labels, " "))              on List
expect rows.talk.text   = map(listed, len(.comments) == 0 ? "" : string(len(.comments)))  on List

action SwitchList on List
  do   click closedTab  when shows != "closed"
  do   click openTab    when shows == "closed"
  post shows = shows == "closed" ? "open" : "closed"

action Open(row in indices(listed)) on List
  do   click rows[row].title
  post at = listed[row].number - 1
  goto Issue

action Begin on List
  pre  len(issues) < 4
  do   click newIssue
  goto Form

action ShowLabels on List
  do    click labelsLink
  check all(labelNames, # in labelRows.title.text)
  goto  Labels

// A new issue

widget newTitle = id "issue_title"
widget create   = button "Create Issue"

action Create(title in ["Milk", "Tea <b>& cake</b>"]) on Form
  weight 4
  do    fill newTitle, title
  do    click create
  post  issues = append(issues, {number: len(issues) + 1, title: title, open: true, labels: [], comments: []})
  post  at     = len(issues)
  check stored(at).title == title
  goto  Issue

// One issue

widget heading             = css "#issue-title-display h1"
widget status              = css ".issue-state-label"
widget editTitle           = id "issue-title-edit-show"
widget titleField          = css "#issue-title-editor input"
widget statusButton        = id "status-button"
widget draft               = css "#comment-form textarea"
widget send                = id "comment-button"
list   comments            = css ".timeline-item.comment[id^=issuecomment]"
widget comments.author     = css ".author"
widget comments.body       = css ".render-content"
widget comments.menu       = css ".context-menu"
widget comments.delete     = css ".delete-comment"
widget labelMenu           = css "[data-update-url*='/labels'] .fixed-text"
widget choices             = css "[data-update-url*='/labels'] .scrolling"
widget choices.label(name) = text "{name}"
list   labels              = css "[data-update-url*='/labels'] .labels-list a"
widget bobDraft            = css "#comment-form textarea" in bob
widget bobSend             = id "comment-button"          in bob

expect heading.text         = issue.title + " #" + string(issue.number)  on Issue
expect status.text          = issue.open ? "Open" : "Closed"             on Issue
expect labels.text          = issue.labels                               on Issue
expect comments.author.text = map(issue.comments, .author)               on Issue
expect comments.body.text   = map(issue.comments, .body)                 on Issue

action Rename(title in ["Bread", "Milk"]) on Issue
  pre   title != issue.title
  do    click editTitle
  do    fill titleField, title
  do    press "Enter"
  post  issues[at].title = title
  check stored(at).title == title

action CloseOrReopen on Issue
  do    click statusButton
  post  issues[at].open = !issue.open
  check stored(at).state == (issue.open ? "open" : "closed")

action Label(name in labelNames) on Issue
  do    click labelMenu
  do    click choices.label(name)
  do    click heading
  post  issues[at].labels = filter(labelNames, (# in issue.labels) != (# == name))
  check map(stored(at).labels, .name) == issue.labels

action Comment(body in ["Noted", "Größe 2 €"]) on Issue
  pre  len(issue.comments) < 4
  do   fill draft, body
  do   click send
  post issues[at].comments = append(issue.comments, {author: "alice", body: body})

// Alice sees what bob wrote once she reloads.
action BobComments on Issue
  pre  len(issue.comments) < 4
  do   visit "/alice/shop/issues/" + string(issue.number) in bob
  do   fill bobDraft, "Me too"
  do   click bobSend
  do   reload in alice
  post issues[at].comments = append(issue.comments, {author: "bob", body: "Me too"})

action DeleteComment(row in indices(issue.comments)) on Issue
  do    click comments[row].menu
  do    click comments[row].delete
  do    accept
  post  issues[at].comments = without(issue.comments, row)
  check stored(at).comments == len(issue.comments)

// The labels

list   labelRows       = css ".issue-label-list > li"
widget labelRows.title = css ".gt-ellipsis"
widget labelRows.uses  = css ".open-issues"

define usesOf(name) = string(count(open, name in .labels)) + " open issues/pull requests"

expect labelRows.uses.text = map(labelRows.title.text, usesOf(#))  on Labels
