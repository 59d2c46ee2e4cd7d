package target

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// fileServer serves one folder on loopback. No path or link leads out of it, and hidden files such as .env stay hidden.
type fileServer struct {
	root   *os.Root
	host   string
	server *http.Server
	done   chan struct{}
}

// serve starts a server for a local app, which may end in a query or a fragment, and returns the app's URL.
func serve(app, folder string) (*fileServer, string, error) {
	resolve := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(folder, name)
	}
	file, suffix := resolve(app), ""
	info, err := os.Stat(file)
	if cut := strings.IndexAny(app, "?#"); err != nil && cut >= 0 {
		file, suffix = resolve(app[:cut]), app[cut:]
		info, err = os.Stat(file)
	}
	if err != nil {
		return nil, "", fmt.Errorf("the app %s is not a file or a folder; a URL starts with http:// or https://", file)
	}
	directory, page := file, ""
	if !info.IsDir() {
		if file, err = filepath.EvalSymlinks(file); err != nil {
			return nil, "", err
		}
		directory, page = filepath.Dir(file), url.PathEscape(filepath.Base(file))
	} else if _, err := os.Stat(filepath.Join(file, "index.html")); err != nil {
		return nil, "", fmt.Errorf("the app's folder %s has no index.html", file)
	}
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", errors.Join(err, root.Close())
	}
	files := &fileServer{root: root, host: listener.Addr().String(), done: make(chan struct{})}
	files.server = &http.Server{Handler: files, ReadHeaderTimeout: time.Minute}
	go func() {
		_ = files.server.Serve(listener) // It ends with an error when it is closed.
		close(files.done)
	}()
	return files, "http://" + files.host + "/" + page + suffix, nil
}

func (s *fileServer) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	name := path.Clean("/" + request.URL.Path)
	// A page on another site can make its own name resolve to loopback, and only the Host header shows that.
	if _, port, _ := net.SplitHostPort(s.host); request.Host != s.host && request.Host != "localhost:"+port || strings.Contains(name, "/.") {
		http.NotFound(response, request)
		return
	}
	if info, err := fs.Stat(s.root.FS(), path.Join(".", name)); err == nil && info.IsDir() {
		if !strings.HasSuffix(request.URL.Path, "/") {
			http.Redirect(response, request, (&url.URL{Path: name + "/", RawQuery: request.URL.RawQuery}).String(), http.StatusFound)
			return
		}
		name = path.Join(name, "index.html")
	}
	// Opening a named pipe would wait for ever.
	if info, err := fs.Stat(s.root.FS(), name[1:]); err != nil || !info.Mode().IsRegular() {
		http.NotFound(response, request)
		return
	}
	file, err := s.root.FS().Open(name[1:])
	if err != nil {
		http.NotFound(response, request)
		return
	}
	defer file.Close()
	http.ServeContent(response, request, name, time.Time{}, file.(io.ReadSeeker))
}

func (s *fileServer) close() error {
	err := s.server.Close()
	<-s.done
	return errors.Join(err, s.root.Close())
}
