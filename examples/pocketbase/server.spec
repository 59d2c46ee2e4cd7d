// A PocketBase with a café's menu in two collections, and its admin signed in. It needs the program pocketbase (0.36) on PATH.
// `guispec explore --spec server.spec` needs no more than this.

prepare copy "seed"
prepare command "pocketbase superuser upsert admin@example.com 'correct horse' --dir {scratch}/pb_data"
serve "pocketbase serve --http 127.0.0.1:{port} --dir {scratch}/pb_data"
app "/_/#/collections?collection=drinks"
reset restore "pb_data/data.db"

// Every load starts a rich text editor, which no field here uses.
stub "/_/libs/tinymce/tinymce.min.js" = {body: "window.tinymce = {init() {}}"}

widget email    = textbox "Email"
widget password = textbox "Password"
widget login    = button "Login"

setup once
  do fill email, "admin@example.com"
  do fill password, "correct horse"
  do click login

widget total = css ".records-counter"
ready total.visible

// These make the server call other machines.
avoid css "a[href*='settings/mail'], a[href*='settings/storage']"
avoid button /(?i)send .*email|backups options/
avoid menuitem /(?i)send .*email/
