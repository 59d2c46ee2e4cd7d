package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	validation "github.com/go-ozzo/ozzo-validation/v4"
	"github.com/pocketbase/dbx"
	"github.com/pocketbase/pocketbase/core"
)

// A fault keeps what it remembers in the database, so restoring that gives a clean start.
var faults = map[string]func(core.App) error{
	"false-not-stored":     skipFalse,
	"deleted-name-taken":   keepDeletedNames,
	"rename-replaces":      replaceOnRename,
	"selection-stays":      patchPage(`t(25,O=0),t(4,E={})}`, `t(25,O=0)}`),
	"count-under-a-search": patchPage(`(!S||_!=null&&_.hasRecord(De.detail.id))&&`, `!S&&`),
}

// plant switches on the named fault, or none if the name is empty.
func plant(app core.App, name string) error {
	if name == "" {
		return nil
	}
	fault, known := faults[name]
	if !known {
		return fmt.Errorf("LAB_FAULT: no fault is named %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(faults)), ", "))
	}
	return fault(app)
}

// skipFalse has an update take false for "not given".
func skipFalse(app core.App) error {
	app.OnRecordUpdateRequest().BindFunc(func(event *core.RecordRequestEvent) error {
		if !event.Record.GetBool("available") {
			event.Record.Set("available", event.Record.Original().GetBool("available"))
		}
		return event.Next()
	})
	return nil
}

// keepDeletedNames is a soft delete whose rows still count when a name must be unique.
func keepDeletedNames(app core.App) error {
	app.OnServe().BindFunc(func(event *core.ServeEvent) error {
		if _, err := app.DB().NewQuery("CREATE TABLE IF NOT EXISTS deleted (collection TEXT, name TEXT)").Execute(); err != nil {
			return err
		}
		return event.Next()
	})
	row := func(record *core.Record) map[string]any {
		return map[string]any{"collection": record.Collection().Id, "name": record.GetString("name")}
	}
	app.OnRecordDeleteRequest().BindFunc(func(event *core.RecordRequestEvent) error {
		if _, err := app.NonconcurrentDB().Insert("deleted", row(event.Record)).Execute(); err != nil {
			return err
		}
		return event.Next()
	})
	refuse := func(event *core.RecordRequestEvent) error {
		var count int
		if err := app.DB().Select("count(*)").From("deleted").Where(dbx.HashExp(row(event.Record))).Row(&count); err != nil {
			return err
		}
		if count > 0 {
			return event.BadRequestError("", validation.Errors{"name": validation.NewError("validation_not_unique", "Value must be unique.")})
		}
		return event.Next()
	}
	app.OnRecordCreateRequest().BindFunc(refuse)
	app.OnRecordUpdateRequest().BindFunc(refuse)
	return nil
}

// replaceOnRename acts as UPDATE OR REPLACE does: the record that had the name is lost.
func replaceOnRename(app core.App) error {
	app.OnRecordUpdateRequest().BindFunc(func(event *core.RecordRequestEvent) error {
		others := dbx.And(dbx.HashExp{"name": event.Record.GetString("name")}, dbx.Not(dbx.HashExp{"id": event.Record.Id}))
		if _, err := app.NonconcurrentDB().Delete(event.Collection.Name, others).Execute(); err != nil {
			return err
		}
		return event.Next()
	})
	return nil
}
