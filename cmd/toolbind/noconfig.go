package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// noConfig is the error for a config that does not exist. If there is one nearby, it names that in place of the advice.
func noConfig(name, advice string) error {
	if nearby := nearbyConfig(name); nearby != "" {
		advice = fmt.Sprintf("to use %s, add --config %[1]s", nearby)
	}
	return fmt.Errorf("there is no %s here; %s", name, advice)
}

// nearbyConfig looks for the name with YAML's other extension, and then in the folders above.
func nearbyConfig(name string) string {
	if stem, isYAML := strings.CutSuffix(name, ".yaml"); isYAML && !isMissing(stem+".yml") {
		return stem + ".yml"
	}
	dir, err := os.Getwd()
	if err != nil || filepath.Base(name) != name {
		return ""
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name = filepath.Join("..", name)
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	return ""
}
