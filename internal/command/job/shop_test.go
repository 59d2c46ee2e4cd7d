//go:build realapps || devices

package job_test

import (
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// TestMain is also the program shop, a server with a login and a list of items.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "shop" {
		panic(serveShop())
	}
	os.Exit(m.Run())
}

// shop takes its ways from the words in $WAYS, and notes what happens to it in the file $JOURNAL.
type shop struct {
	mutex sync.Mutex
	// ask runs SQL, and returns the first value.
	ask func(query string) string
	// sessions and added are what a restart loses.
	sessions map[string]bool
	added    int
}

func has(way string) bool { return strings.Contains(os.Getenv("WAYS"), way) }

func note(what string) {
	if journal, err := os.OpenFile(os.Getenv("JOURNAL"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(journal, what)
		journal.Close()
	}
}

func serveShop() error {
	s := &shop{sessions: map[string]bool{}}
	if address := os.Getenv("DATABASE_URL"); address != "" {
		s.ask = func(query string) string {
			said, _ := exec.Command("psql", "-qAt", address, "-c", query).CombinedOutput()
			return strings.TrimSpace(string(said))
		}
		// As a pool would, it holds a connection that stands in the way of dropping the database.
		if err := exec.Command("psql", address, "-c", "SELECT pg_sleep(600)").Start(); err != nil {
			return err
		}
	} else {
		database, err := sql.Open("sqlite", filepath.Join(os.Args[len(os.Args)-1], "shop.db")+"?_pragma=journal_mode(WAL)&_pragma=busy_timeout(5000)")
		if err != nil {
			return err
		}
		s.ask = func(query string) (value string) {
			_ = database.QueryRow(query).Scan(&value)
			return value
		}
		s.ask("CREATE TABLE IF NOT EXISTS items (name text)")
		s.ask("CREATE TABLE IF NOT EXISTS sessions (name text)")
	}
	note("start")
	return http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), s)
}

const shopPage = `<!doctype html><title>Shop</title><output aria-label="Items">%d</output> <button onclick="call('/api/add').then(show)">Add</button>
<button onclick="fetch('https://pay.example/charge', {method: 'PUT', credentials: 'include', headers: {'X-Card': '1'}}).then(async (r) => paid.value = r.status + (await r.json()).error + r.headers.get('X-Why') + tracked)">Pay</button>
<output id="paid" aria-label="Paid"></output> <a href="/export">Export</a> <a href="/export" target="_blank">Apart</a> <a download="größe.txt" href="data:text/plain,kept">Note</a>
<script src="https://stats.example/track.js"></script>
<script>
const call = (path) => fetch(path, {method: "POST", headers: {Authorization: "Bearer " + localStorage.token}}).then((r) => r.json());
const show = ({total}) => document.querySelector("output").value = total;
localStorage.token = "t0ken"; call("/api/items");
</script>`

func (s *shop) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	cookie, err := request.Cookie("session")
	isIn := err == nil && (s.sessions[cookie.Value] || s.ask("SELECT count(*) FROM sessions WHERE name = '"+cookie.Value+"'") == "1")
	total, _ := strconv.Atoi(s.ask("SELECT count(*) FROM items"))
	switch path := request.URL.Path; {
	case path == "/wipe":
		body, _ := io.ReadAll(request.Body)
		note(fmt.Sprint(request.Method, " ", request.Header.Get("X-Key"), " ", request.Header.Get("Content-Type"), " ", string(body)))
	case path == "/login":
		s.logIn(response, request)
	case strings.HasPrefix(path, "/api/") && (!isIn || request.Header.Get("Authorization") != "Bearer t0ken"):
		response.WriteHeader(http.StatusUnauthorized)
	case !isIn && err == nil && has("refuses-badly") && path == "/":
		fmt.Fprint(response, `<!doctype html><p>Hello<script>null.name</script>`)
	case !isIn || request.URL.RawQuery == "again":
		fmt.Fprint(response, `<!doctype html><form action="/login" method="post"><input name="code" aria-label="Code"><button>Sign in</button></form>`)
	case path == "/api/add":
		s.add(total)
		_ = json.NewEncoder(response).Encode(map[string]int{"total": total + 1})
	case path == "/api/items":
		_ = json.NewEncoder(response).Encode(map[string]int{"total": total})
	case path == "/welcome":
		fmt.Fprint(response, "<!doctype html><p>Welcome")
	case path == "/export":
		response.Header().Set("Content-Disposition", `attachment; filename="items.csv"`)
		fmt.Fprintf(response, "\uFEFFitems\r\n%d\r\n", total)
	default:
		fmt.Fprintf(response, shopPage, total)
	}
}

func (s *shop) logIn(response http.ResponseWriter, request *http.Request) {
	code := request.FormValue("code")
	if has("spends-codes") && os.Mkdir(os.Getenv("JOURNAL")+code, 0o700) != nil {
		http.Redirect(response, request, "/?again", http.StatusSeeOther)
		return
	}
	name := rand.Text()
	if s.sessions[name] = has("memory-sessions"); !s.sessions[name] {
		s.ask("INSERT INTO sessions VALUES ('" + name + "')")
	}
	note("login")
	http.SetCookie(response, &http.Cookie{Name: "session", Value: name, HttpOnly: true})
	http.Redirect(response, request, map[bool]string{false: "/", true: "/welcome"}[has("lands-elsewhere")], http.StatusSeeOther)
}

func (s *shop) add(total int) {
	s.added++
	switch {
	case has("dies") && total == 1:
		fmt.Println("panic: the cart is full, said", os.Getenv("PASSWORD"))
		os.Exit(2)
	case has("forgets") && total == 1, has("remembers") && s.added > 3:
		fmt.Println("not stored")
	default:
		s.ask("INSERT INTO items VALUES ('tea')")
	}
}
