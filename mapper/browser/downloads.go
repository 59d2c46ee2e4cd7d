package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/mapper"
)

// DownloadFolder returns where the browser is to save downloads, or "" if it is to refuse them. RemoveDownloads ends it.
func (s *State) DownloadFolder() (folder string, err error) {
	if s.Options.Downloads && s.downloadFolder == "" {
		s.downloadFolder, err = os.MkdirTemp("", "guispec-downloads-")
	}
	return s.downloadFolder, err
}

// RemoveDownloads removes the folder, if there is one.
func (s *State) RemoveDownloads() error { return os.RemoveAll(s.downloadFolder) }

// DownloadBegan notes one that observations are to wait for, under the protocol's id.
func (s *State) DownloadBegan(id, name string) {
	if s.downloadFolder == "" {
		return
	}
	if s.downloading == nil {
		s.downloading = map[string]string{}
	}
	s.downloading[id] = name
	s.downloadsDue--
}

// DownloadEnded takes in a file of the download folder, and removes it. The name is empty for a download that failed.
func (s *State) DownloadEnded(id, file string) {
	name, isOwn := s.downloading[id]
	if !isOwn {
		return
	}
	delete(s.downloading, id)
	download, err := mapper.Download{}, errors.New("it broke off")
	if file != "" {
		download, err = readDownload(filepath.Join(s.downloadFolder, filepath.Base(file)))
	}
	if err != nil {
		s.Warn(fmt.Sprintf("the download %s cannot be read: %v", name, err))
		return
	}
	download.Name = name
	s.downloads = append(s.downloads, download)
}

func readDownload(path string) (download mapper.Download, err error) {
	defer os.Remove(path)
	info, err := os.Stat(path)
	if err != nil {
		return download, err
	}
	if download.Size = int(info.Size()); download.Size > mapper.LargestBody {
		return download, nil
	}
	content, err := os.ReadFile(path)
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(content))) // Neither reader can fail.
	download.Text = new(strings.ToValidUTF8(textfile.LineEnding.ReplaceAllString(string(text), "\n"), "\uFFFD"))
	return download, err
}

// WasEmptyTab reports whether an id is that of a tab that has gone with no document. Its address may turn out to be a download.
func (s *State) WasEmptyTab(id string) bool { return slices.Contains(s.emptyTabs, id) }

func (d *Device) awaitDownloads(ctx context.Context, until time.Time) (err error) {
	s, started := d.state, time.Now()
	mayBegin := func() bool { return s.Options.Downloads && s.downloadsDue > 0 && time.Since(started) < TakeUpPatience }
	for err == nil && (mayBegin() || len(s.downloading) > 0 && time.Now().Before(until)) {
		err = d.protocol.Pause(ctx, 2*time.Millisecond)
	}
	return err
}
