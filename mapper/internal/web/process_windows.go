package web

import "os"

func isRunning(id int) bool {
	found, err := os.FindProcess(id)
	return err == nil && found.Release() == nil
}
