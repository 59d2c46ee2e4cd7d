package web

// ReplyScript follows RemoteScript for a device that has no network events. It adds the server errors that the page can see to each answer.
func ReplyScript() string {
	return bundle("watchReplies();", "replies")
}
