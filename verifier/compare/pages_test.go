//go:build diffs

package compare_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/verifier/compare"
)

const (
	below = `<p>First below</p><p>Second below</p><button>Last</button>`
	rows  = `<ul><li>Milk <button>Delete</button></li><li>Tea <button>Delete</button></li><li>Jam <button>Delete</button></li></ul>`
)

func square(colour string) string {
	return `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><rect width='40' height='40' fill='` + colour + `'/></svg>`
}

// In a page, «a|b» is a in the old build and b in the new.
var pages = []struct {
	name, page string
	// want has the start of each message, or its start and its end around a *.
	want []string
}{
	{"wrappers and classes", `«<div class=a>|<section class=x1><div><span>»<button id=«add|b91»>Add</button> and «<b>more</b>|<strong><span>more</span></strong>»`, nil},
	{"a text in other pieces", `<p>«You have <span>3</span> notes|<span>You</span> <span>have 3 </span>notes»</p>`, nil},
	{"lines as blocks", `«<div>One<br>Two</div>|<div>One</div><div>Two</div>»`, nil},
	{"a heading by role", `«<h2 style="margin:0">Title</h2>|<div role=heading aria-level=2 style="font:bold 1.5em serif;font-family:inherit">Title</div>»`, nil},
	{"a block that is wider for nobody", `<h1 style="«|width:fit-content»">Title</h1>` + below, nil},
	{"floats as flex", `«<div style="float:left;width:100px">A</div><div>B</div>|<div style="display:flex"><div style="width:100px">A</div><div>B</div></div>»`, nil},
	{"a background on another wrapper", `<div style="«background:#eee|»"><div style="«|background:#eee»;padding:8px">Card</div></div>`, nil},
	{"the same colour in other words", `<p style="color:«#c00|color(srgb 0.8 0 0)»">Red</p>`, nil},
	{"a font that falls back to the same", `<p style="font-family:«serif|NoSuchFont, serif»">Words</p>`, nil},
	{"margin as padding", `<div style="«margin|padding»-left:30px">Indented</div>`, nil},
	{"a border that nobody sees", `<div style="«padding:1px|border:1px solid transparent»">Box</div>` + below, nil},
	{"an icon drawn in another way", `<button aria-label=Stop style="display:flex">«<svg width=40 height=40><rect width=40 height=40 /></svg>|<img alt="" src="` + square("black") + `">»</button>`, nil},
	{"a hashed file and an id as targets", `<a href="guide.«3f2a9c1b|77e0d4aa».pdf">Guide</a> <a href="#«top|x1»">Up</a>`, nil},
	{"what is hidden", `<p>Shown</p><p hidden>«Old|New»</p><input type=hidden value=«1|2»>`, nil},
	{"what is put away in another way", `<p>Shown</p><div «hidden|inert style="height:0;overflow:hidden"»><a href=x>More</a></div><p «hidden|aria-hidden=true style="opacity:0"»>Saved</p>`, nil},
	{"a button of another tag", `«<input type=submit value=Send>|<button>Send</button>»`, nil},
	{"capitals by style", `«<button>SEND</button>|<button style="text-transform:uppercase">Send</button>»`, nil},
	{"what a ticked box would send", `<label><input type=checkbox value=«on|1»> Agree</label><select aria-label=Size><option value=«s|1»>Small</select>`, nil},
	{"characters that a style sheet writes", `<style>.price::before { content: "$" }</style><p>Price: «<span>$5|<span class=price>5»</span></p>`, nil},
	{"a dialog at the end of the page", `<style>[role=dialog] { position: fixed; top: 99px }</style><button>Open</button>«<div role=dialog>Sure?</div>|» <button>Other</button>«|<div role=dialog>Sure?</div>»`, nil},
	{"wrappers that get roles", `<style>ul { margin: 0; padding: 0; list-style: none } .page { background: #eee }</style>«<div class=page><div><div>One</div><div>Two</div></div></div>|<main class=page><ul><li>One<li>Two</ul></main>»`, nil},
	{"a spinner", `<style>@keyframes s { to { rotate: 1turn } }</style><div style="width:30px;height:30px;background:red;animation:s «1|1.3»s infinite"></div>` + below, nil},

	{"a word", `<p>Hello «world|there», all</p>` + below, []string{`text was "Hello world, all", is "Hello there, all"`}},
	{"two numbers that meet by chance", `<div style="display:flex;gap:9px">Page <b>«31|14»ms</b> Template <b>«14|17»ms</b></div>`, []string{`text was "31ms", is "14ms"`, `text was "14ms", is "17ms"`}},
	{"a button's label", `<button>«Save|Save all»</button> <button>Cancel</button> <a href=x>Help</a>`, []string{`button: text was "Save", is "Save all"`}},
	{"a label that only a screen reader meets", `<button aria-label="«Close|Shut»">×</button>`, []string{`button: name was "Close", is "Shut"`}},
	{"a value", `<input aria-label=City value=«Rome|Oslo»>`, []string{`textbox "City": value was "Rome", is "Oslo"`}},
	{"a state", `<button «|disabled»>Send</button>`, []string{`button "Send": disabled was no, is yes`}},
	{"a role", `«<button style="all:unset">Send</button>|<span>Send</span>»`, []string{`text "Send": role was button, is text`}},
	{"a link's target", `<a href="«terms|privacy».html">Terms</a>`, []string{`link "Terms": target was "./terms.html", is "./privacy.html"`}},
	{"a file that only looks hashed", `<a href="setup-«Win64x86|MacArm64».zip">Get</a> <a href="bill-«20240101|20230615».pdf">Bill</a> <a href="assets/map-«BxK3d9aF|Qq1zT0pe».png">Map</a>`,
		[]string{`link "Get": target`, `link "Bill": target`}},
	{"a table that is no more", `«<table style="border-spacing:0"><tr><td style="padding:0">Name</table>|<div>Name</div>»`, []string{`table is gone`}},
	{"an option", `<select aria-label=Size style="width:90px"><option>Small«<option>Large|»</select>`, []string{`combobox "Size": options was "Small, Large", is "Small"`}},
	{"a password in the clear", `<input aria-label=Key type=«password|text»>`, []string{`textbox "Key": hides what is typed was yes, is no`}},
	{"the title", `<title>«Shop|Store»</title><p>x</p>`, []string{`page: title was "Shop", is "Store"`}},
	{"the focus", `<input aria-label=A id=a><input aria-label=B id=b><script>«a|b».focus()</script>`, []string{`page: focus was on textbox "A", is on textbox "B"`}},
	{"a row that is gone", strings.Replace(rows, `<li>Tea <button>Delete</button></li>`, `«<li>Tea <button>Delete</button></li>|»`, 1) + below, []string{`listitem "Tea Delete" is gone`}},
	{"rows in another order", `<ul>«<li>Milk<li>Tea|<li>Tea<li>Milk»<li>Jam</ul>`, []string{`listitem "Milk" came first, and comes after listitem "Tea"`}},
	{"a new control", `<button>Cut</button> «|<button>Copy</button>» <button>Paste</button>` + below, []string{`button "Copy" is new`}},
	{"a new banner", `«|<p style="background:gold;padding:9px">Sale</p>»<h1>Shop</h1>` + rows + below, []string{`text "Sale" is new`}},
	{"a landmark", `«<nav>|<div>»<a href=a>One</a> <a href=b>Two</a>«</nav>|</div>»` + below, []string{`navigation is gone`}},
	{"a cell that widens its column", `<table border><tr><td>«Tea|Tea with milk»<td>2<tr><td>Jam<td>3</table>` + below, []string{`cell: text was "Tea", is "Tea with milk"`}},
	{"a line more in a centred dialog", `<div style="position:fixed;top:50%;translate:0 -50%;background:#eee;padding:9px"><h2>Sure?</h2>«|<p>It cannot be undone.</p>»<button>Yes</button></div>`,
		[]string{`text "It cannot be undone." is new`}},

	{"a colour", `<p style="color:«#c00|#c30»">Refused</p>` + below, []string{`text "Refused": colour was rgb(204, 0, 0), is rgb(204, 51, 0)`}},
	{"the colour of one word", `<p>It is <span style="«color:red|»">not</span> so</p>`, []string{`text "It is not so": colour`}},
	{"a font that pushes the rest", `<h1 style="font-size:«20|40»px;margin:0">Title</h1>` + below, []string{`heading "Title": font was 700 20px`}},
	{"a colour with other words", `<p style="color:«black|white»">Order «17|18»</p>`, []string{`text was`, `text "Order 18": colour`}},
	{"a border with other words", `<button style="border:«2px solid|0»">«Buy|Buy now»</button>`, []string{`button: text was`, `button "Buy now": border`}},
	{"a move with other words", `<p style="margin-left:«0|300»px">Version «1.9|1.10»</p>`, []string{`text was`, `text "Version 1.10" moved 300 px right`}},
	{"other words in the middle", `<p style="text-align:center">Version «1.9|1.10»</p>`, []string{`text was`}},
	{"the colour of what pulses", `<style>@keyframes p { to { opacity: 0.5 } }</style><b style="animation:p 1s infinite;color:«red|green»">Live</b>`, []string{`text "Live": colour`}},
	{"a blur", `<div style="«|filter:blur(3px)»"><p>Terms</p></div>`, []string{`text "Terms": filter`}},
	{"the numbers of a list", `<ol style="«|list-style:none»"><li>Stir</ol>`, []string{`listitem "Stir": marker was decimal, is none`}},
	{"a strike", `<div style="«text-decoration:line-through|»"><span>Done</span></div>`, []string{`text "Done": decoration was line-through, is none`}},
	{"a background", `<div style="background:«#fff|#f4f4f4»;padding:8px">Card</div>`, []string{`the box around text "Card": background`}},
	{"a margin", `<p>Above</p><h2 style="margin-top:«20|50»px">Title</h2>` + rows + below, []string{`heading "Title" moved 30 px down`}},
	{"two moves", `<h2 style="margin-top:«20|50»px">Title</h2><p>Text</p><p>More</p><button style="margin-left:«0|25»px">Go</button>`,
		[]string{`heading "Title" moved 30 px down`, `button "Go" moved 25 px right`}},
	{"a move under a word of the same width", `<p>Version «1.2|1.3»</p><button style="margin-top:«0|25»px">Go</button>`, []string{`text was`, `button "Go" moved 25 px down`}},
	{"padding", `<div style="background:#ddd;padding:4px;width:fit-content"><button style="padding:«2|12»px">Go</button> <button>Stop</button></div>` + below,
		[]string{`button "Go" is 20 px wider and 20 px taller`}},
	{"a button that squeezes its field", `«|<p>New</p>»<div style="display:flex"><input aria-label=Find style="flex:1"><button style="width:«40|90»px">Go</button></div>`,
		[]string{`text "New" is new`, `button "Go" is 50 px wider`}},
	{"a card that is narrower", `<div style="background:#ddd;width:«600|100»px"><p>Some words that take several lines when there is little room.</p></div>` + below,
		[]string{`the box around text * is 500 px narrower`}},
	{"a picture that grows", `<img alt=Logo src="` + square("red") + `" style="display:block;height:«40|80»px">` + below, []string{`img "Logo" is 40 px wider and 40 px taller`}},
	{"a bar", `<div style="width:200px;background:#ddd"><div style="height:9px;background:green;width:«30|60»%"></div></div>`, []string{`the first box is 60 px wider`}},
	{"a text cut off", `<p style="white-space:nowrap;overflow:hidden;width:«300|60»px">A long line of words</p>`, []string{`text "A long line of words" is cut off`}},
	{"an overlap", `<div style="height:«40|10»px"><p style="margin:0">Upper</p></div><p style="margin:0">Lower</p><p>Rest</p>`, []string{`text "Lower" overlaps text "Upper"`}},
	{"another picture", `<img alt=Logo src="«` + square("red") + `|` + square("blue") + `»">`, []string{`img "Logo" shows another picture`}},
	{"an icon that is gone", `<button style="width:90px;height:30px;text-align:left">Go«<svg width=10 height=10><rect width=10 height=10 /></svg>|»</button>`, []string{`the picture in button "Go" is no longer drawn`}},
	{"what only pixels tell", `<style>p::before { content: ""; display: inline-block; width: 20px; height: 9px; background: «red|blue» }</style><p>Flag</p>`,
		[]string{`the box around text "Flag" is drawn differently: what was mostly #f00 is mostly #00f`}},
	{"pixels beside a longer word", `<p>«Short|Much longer»</p><input type=checkbox checked aria-label=On style="margin-top:30px;accent-color:«red|blue»">`,
		[]string{`text was`, `checkbox "On" is drawn differently`}},
	{"a frame", `<iframe style="margin:30px" srcdoc="<p style='color:«red|blue»'>Inner</p>"></iframe>`, []string{`text "Inner": colour`}},
	{"scrolling", `<div id=list style="height:50px;overflow:auto"><p style="height:300px">Long</p></div><script>list.scrollTop = «0|20»</script>`, []string{`the box around text "Long" is scrolled 20 px down`}},
}

func built(page string, side int) string {
	for {
		before, rest, hasChoice := strings.Cut(page, "«")
		if !hasChoice {
			return "<!doctype html><meta charset=utf-8><link rel=icon href=data:,>" + page
		}
		choices, after, _ := strings.Cut(rest, "»")
		page = before + strings.Split(choices, "|")[side] + after
	}
}

func TestDiffOfPages(t *testing.T) {
	page := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(response, <-page) }))
	defer server.Close()
	device, err := chromium.Open(t.Context(), mapper.Options{App: server.URL + "/", Looks: true, Width: 640, Height: 400})
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	device.SkipTime(true)
	show := func(t *testing.T, text string) (*compare.View, compare.Picture) {
		page <- text
		if err := device.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		if _, err := device.Observe(t.Context(), mapper.Look{Timeout: 2 * time.Second}); err != nil {
			t.Fatal(err)
		}
		shot, err := device.Screenshot(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		return compare.Read(shot.Tree, compare.Build{Address: server.URL + "/", Looks: true}), compare.NewPicture(shot.Image, shot.Scale)
	}
	for _, test := range pages {
		t.Run(test.name, func(t *testing.T) {
			old, oldPicture := show(t, built(test.page, 0))
			new, newPicture := show(t, built(test.page, 1))
			compared := compare.Pair(old, new)
			var got []string
			for _, change := range slices.Concat(compared.Changes(nil, nil), compared.Pixels(oldPicture, newPicture)) {
				if shows, _ := compared.Shows(change, oldPicture, newPicture); shows || !change.IsLook {
					got = append(got, change.Message())
				}
			}
			if !slices.EqualFunc(got, test.want, func(message, want string) bool {
				start, end, _ := strings.Cut(want, "*")
				return strings.HasPrefix(message, start) && strings.Contains(message, end)
			}) {
				t.Errorf("got %q\nwant %q", got, test.want)
			}
		})
	}
}
