package gotool

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// field is a struct's field as encoding/json sees it.
type field struct {
	reflect.StructField
	key     string
	options []string
	// rank is lower for the field that wins a key: the less deeply embedded, and then the tagged.
	rank int
	// mayVanish says that it comes through an embedded pointer, and is left out when that is nil.
	mayVanish bool
}

// fields gives every field of t that claims a key, those of embedded structs included.
func fields(t reflect.Type, above ...reflect.Type) (all []field) {
	if slices.Contains(above, t) {
		panic(t.String() + " embeds itself") // the library would overflow the stack
	}
	for f := range t.Fields() {
		tags := strings.Split(f.Tag.Get("json"), ",")
		embedded := f.Anonymous && pointee(f.Type).Kind() == reflect.Struct
		switch {
		case f.Tag.Get("json") == "-", !f.IsExported() && !embedded:
		case embedded && tags[0] == "":
			for _, inner := range fields(pointee(f.Type), append(above, t)...) {
				inner.rank, inner.mayVanish = inner.rank+2, inner.mayVanish || f.Type.Kind() == reflect.Pointer
				all = append(all, inner)
			}
		case tags[0] == "":
			all = append(all, field{StructField: f, key: f.Name, options: tags[1:], rank: 1})
		default:
			all = append(all, field{StructField: f, key: tags[0], options: tags[1:]})
		}
	}
	return all
}

// claims gives the fields that claim a key, the winner first.
func claims(all []field, key string) []field {
	rivals := slices.DeleteFunc(slices.Clone(all), func(f field) bool { return f.key != key })
	slices.SortStableFunc(rivals, func(a, b field) int { return cmp.Compare(a.rank, b.rank) })
	return rivals
}

// shadowing gives the fields that win a key from others. The library lets the last one win, so it is given these again.
func shadowing(t reflect.Type) (winners []reflect.StructField) {
	all := fields(t)
	for _, f := range all {
		if rivals := claims(all, f.key); len(rivals) > 1 && rivals[0].rank == f.rank {
			winners = append(winners, f.StructField)
		}
	}
	return winners
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
