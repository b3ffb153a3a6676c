package main

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/gen/emit"
	directive "github.com/kiln/kiln/internal/gen/source"
	"github.com/kiln/kiln/internal/schema"
)

// This file describes what users write outside Go's type system: commands, flags, directives and tags.

var (
	helpCommand = regexp.MustCompile(`(?m)^  (\w+)`)
	// One space stands between a flag and the name of its value, and more before its description.
	helpFlag = regexp.MustCompile(`(?m)^  (-[\w-]+)( \S)?`)
)

// describeCommand reads the commands and their flags from the tool's own help.
func describeCommand() (lines []string, err error) {
	overview, err := goCommand("tool", "kiln", "help")
	if err != nil {
		return nil, err
	}
	for _, command := range helpCommand.FindAllStringSubmatch(overview, -1) {
		help, err := goCommand("tool", "kiln", "help", command[1])
		if err != nil {
			return nil, err
		}
		lines = append(lines, describeFlags(command[1], help)...)
	}
	for _, format := range emit.Formats() {
		lines = append(lines, "kiln gen -formats "+format)
	}
	return append(lines, "//kiln:"+string(directive.Generate), "//kiln:"+string(directive.Skip)), nil
}

func describeFlags(command, help string) []string {
	lines := []string{"kiln " + command}
	for _, match := range helpFlag.FindAllStringSubmatch(help, -1) {
		line := lines[0] + " " + match[1]
		if match[2] != "" {
			line += " VALUE"
		}
		lines = append(lines, line)
	}
	return lines
}

func describeTags() (lines []string) {
	for _, format := range []*schema.Format{schema.JSON, schema.MessagePack, schema.CBOR, schema.Binc, schema.Simple, schema.CSV, schema.XML, schema.Fixed} {
		lines = append(lines, format.Name+" reads the tags "+strings.Join(format.TagKeys, ", "))
	}
	ofFields, ofStructs := schema.TagOptions()
	for _, option := range ofFields {
		lines = append(lines, "kiln tag of a field: "+option)
	}
	for _, option := range ofStructs {
		lines = append(lines, "kiln tag of a struct: "+option)
	}
	return lines
}

// checkTagsAreFrozen makes sure that frozen types have each option, so that frozen bytes keep its meaning.
func checkTagsAreFrozen(tags []string) error {
	ofFields, ofStructs := schema.TagOptions()
	missing := slices.DeleteFunc(append(ofFields, ofStructs...), func(option string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return strings.Contains(reflect.StructTag(tag).Get("kiln"), ","+option) })
	})
	return listing("No type in "+setsDir+" has these options of the kiln tag. Add one, with a case:", sorted(missing))
}
