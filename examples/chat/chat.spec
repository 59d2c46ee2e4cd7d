// Two people in one room, each in a browser of their own. Start the server first:
//   go run ./examples/chat            healthy
//   go run ./examples/chat -drop 3    the third message reaches only its sender

define room = env("CHAT", "http://127.0.0.1:8643")

app alice = room + "/?user=alice"
app bob   = room + "/?user=bob"
reset url "/reset"
option viewport = "600x500"

widget aliceField = textbox "Message" in alice
widget aliceSend  = button "Send"     in alice
list   aliceLines = listitem          in alice
widget bobField   = textbox "Message" in bob
list   bobLines   = listitem          in bob

state lines = []

expect aliceLines.text = lines
expect bobLines.text   = lines

action AliceSays(text in ["hello", "<b>hi</b>"])
  pre  len(lines) < 8
  do   fill aliceField, text
  do   click aliceSend
  post lines = append(lines, "alice: " + text)

action BobSays(text in ["hello", "grüß dich"])
  pre  len(lines) < 8
  do   fill bobField, text
  do   press "Enter" in bob
  post lines = append(lines, "bob: " + text)

action BobReloads
  do   reload in bob
