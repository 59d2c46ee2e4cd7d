// The example's Gitea with the fault that LAB_FAULT names: a trigger in its database, or a script in its pages.

prepare copy "fault.sql"
prepare copy "faults/" + env("LAB_FAULT")
use "../../../examples/gitea/gitea.spec"
prepare command["sqlite3", "-cmd", ".timeout 5000", "{scratch}/data/gitea.db", ".read '{scratch}/fault.sql'"]
