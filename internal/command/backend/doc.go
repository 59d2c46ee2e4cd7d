// Package backend runs what stands behind one worker's app: the spec's prepare and serve lines, in a scratch folder that can be put back as it was.
//
// # Starting
//
// Each worker gets a free port and an empty scratch folder. guispec carries out these lines once for each, in their order and in the spec's
// folder. The lines before the first serve run for one worker after the other, so a build may stand there. The servers then run side by
// side: give each its own files, as in --pid {scratch}/pid.
//
// The app is the last server's first page, or the path that the app line gives, such as app "/admin/". Its host is localhost if the command
// has localhost:{port} in it, and otherwise the address that the server listens on, such as 127.0.0.1. A server that must have one port
// takes app "http://localhost:3000/"; there can then be only one worker, and the port must be free. --app with a path goes to the spec's
// server. With a whole URL it tests that site instead, and no prepare or serve line runs.
//
// The app's server has answered once it gives the app's address any status but 502 to 504, and another server once it takes a connection.
// Each has a minute for that, or --startup if that is longer. If one ends or stays silent, the run exits 3 and shows its last lines.
//
// A server that ends during a string fails that step, and is started again for the next string. The reports show what the servers wrote
// during a failing step, with what looks like a session or a token hidden. At the end, also after Ctrl-C, each server and all that it
// started is asked to end, and is killed two seconds later.
//
// # Restoring
//
// The lines run in their order, except that all restoring happens with the restart.
//
// The path is in the scratch folder, and "." is all of that. A path that is whole, or starts with ./ or ../, is outside it: guispec then
// leaves it as it found it, which undoes whatever anyone writes there during the run, and refuses a folder that holds the spec or a git
// checkout. Several workers cannot share such a path.
//
// guispec restarts the servers only where it must:
//
//   - A SQLite database is put back under the running server, in one transaction, and files that are new are removed.
//   - They are restarted if any other file has changed or gone, or a database is new or has other tables. So name the data, and not a
//     folder that also holds a log.
//   - A failure is always confirmed on servers that were started anew. If it does not repeat there, or a string lacks a control that the
//     first one began with, the server remembers something. guispec then warns, and restarts it for each later string.
//   - If a restart signs the user out, the data goes back to before setup once, and that runs again.
//
// guispec warns if the model's first state differs from one string to the next, and beside a failure if the server has written a file that
// no line restores. If guispec itself is killed, a path outside stays as it is then, and its copy is in the temporary folder, under
// guispec-backend-*/0/-1 for the first reset line.
package backend
