package lint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/rules"
)

// Providers gives the rules with those names; for none, those that the config's adapters follow; for none of these either, every vendor's.
func Providers(names []string, settings config.ProviderSettings) ([]*rules.Rules, error) {
	if len(names) == 0 {
		for _, name := range settings.Providers {
			if !slices.Contains(rules.Names(), name) { // a framework, which fronts several vendors
				name = rules.Portable
			}
			names = append(names, name)
		}
		for adapter := range maps.Values(settings.Adapters) {
			names = append(names, cmp.Or(adapter.Rules, rules.Portable))
		}
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(rules.Names(), func(name string) bool { return name == rules.Portable })
	}
	var providers []*rules.Rules
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		r, err := rules.Lookup(name)
		if err != nil {
			return nil, err
		}
		providers = append(providers, r)
	}
	return providers, nil
}
