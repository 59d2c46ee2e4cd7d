package settings

import (
	"time"

	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
)

func deviceOptions() (names []string) {
	for _, option := range mapper.AllOptions {
		names = append(names, option.Name)
	}
	return names
}

func (s *Settings) defineDeviceFlag(option mapper.Option) {
	field, help := option.Field(&s.Device), option.Help+target.Note(option.Name)
	switch {
	case option.Parse != nil:
		s.flags.Var(value{text: option.Default, set: func(text string) error { return option.Parse(&s.Device, text) }}, option.Name, help)
	case option.Kind == mapper.File:
		s.flags.Var(s.path(field.(*string)), option.Name, help)
	case option.Kind == mapper.Switch:
		s.flags.BoolVar(field.(*bool), option.Name, false, help)
	case option.Kind == mapper.Duration:
		s.flags.Var(period(field.(*time.Duration), *field.(*time.Duration)), option.Name, help)
	case option.Kind == mapper.List:
		s.flags.Var(list(field.(*[]string)), option.Name, help)
	case option.Kind == mapper.Repeated:
		s.flags.StringArrayVar(field.(*[]string), option.Name, nil, help)
	default:
		s.flags.StringVar(field.(*string), option.Name, "", help)
	}
}
