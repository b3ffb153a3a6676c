package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
)

func versionCommand() command {
	return command{name: "version", summary: "print the version of kiln", run: runVersion}
}

func runVersion(args []string, stdout, _ io.Writer) error {
	if len(args) > 0 {
		return usageError{errors.New("too many arguments")}
	}
	_, err := fmt.Fprintf(stdout, "kiln %s %s %s/%s\n", moduleVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}

func moduleVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	module := &info.Main
	if module.Replace != nil {
		module = module.Replace
	}
	if module.Version == "" {
		return "(devel)"
	}
	return module.Version
}
