package learn

import (
	"slices"
	"time"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
)

// observer reads one result as a stream, and keeps only shapes.
type observer struct {
	keys   keyCache
	echoes echoes
	// members has those of all the objects that are open, the innermost last.
	members []member
}

// place is where a value stands. An array's items have the array's key.
type place struct {
	key    key
	isItem bool
	depth  int
}

// member is one entry of an object whose keys are yet to be judged.
type member struct {
	key       key
	kind      jx.Type
	shape     *shape
	innerKeys []string // of its value, where that is an object and not a huge one
}

// value reads the next value. For an object it also gives the keys.
func (o *observer) value(d *jx.Decoder, at place) (s *shape, keys []string, err error) {
	s = &shape{count: 1}
	at.depth++
	if at.depth > limits.LearnedDepth {
		return nil, nil, ErrTooDeep
	}
	var text []byte
	switch d.Next() {
	case jx.Bool:
		s.kinds = booleanKind
		err = d.Skip()
	case jx.Number:
		text, err = d.Raw()
		s.kinds = numberKind
		s.measure, s.large = judgeNumber(string(text), at.key)
	case jx.String:
		text, err = d.StrBytes()
		s.kinds, s.plainText = stringKind, !isDateTime(text)
	case jx.Array:
		s.kinds = arrayKind
		s.items, err = o.items(d, at)
	case jx.Object:
		s.kinds = objectKind
		s.object, keys, err = o.object(d, at)
	default:
		s.null, s.count = true, 0
		err = d.Null()
	}
	return s, keys, err
}

func (o *observer) items(d *jx.Decoder, at place) (items *shape, err error) {
	at.isItem = true
	err = d.Arr(func(d *jx.Decoder) error {
		item, _, err := o.value(d, at)
		if err == nil {
			items = widened(items, item)
		}
		return err
	})
	return items, err
}

// object holds its members back until it has seen all the keys, or so many that it must be a map.
func (o *observer) object(d *jx.Decoder, at place) (r *record, keys []string, err error) {
	r = &record{count: 1}
	first := len(o.members)
	err = d.ObjBytes(func(d *jx.Decoder, name []byte) (err error) {
		m := member{key: o.keys.get(name), kind: d.Next()}
		m.shape, m.innerKeys, err = o.value(d, place{key: m.key, depth: at.depth})
		if err != nil {
			return err
		}
		o.members = append(o.members, m)
		if r.isMap || len(o.members)-first > mostFields {
			r.isMap = true
			r.take(o.members[first:])
			o.members = o.members[:first]
		}
		return nil
	})
	members := o.members[first:]
	o.members = o.members[:first]
	if err != nil || r.isMap {
		return r, nil, err
	}
	doubtNumber(members)
	verdict := o.judgeKeys(members, at)
	r.isMap, r.loose = verdict == allData, verdict == fewData
	if !r.isMap {
		r.fields = make(map[string]*shape, len(members))
	}
	r.take(members)
	keys = make([]string, len(members))
	for i, m := range members {
		keys[i] = m.key.name
	}
	return r, keys, nil
}

// take adds the members of one object to its record.
func (r *record) take(members []member) {
	for _, m := range members {
		switch {
		case !r.isMap && !m.key.isData:
			field := widened(r.fields[m.key.name], m.shape) // an object may repeat a key
			field.count = 1
			if field.null {
				field.count = 0
			}
			r.fields[m.key.name] = field
		case !r.loose:
			r.others = widened(r.others, m.shape)
		}
	}
}

// doubtNumber makes a measure of a field named "number", unless the object is something that has a serial number.
// An issue or a build has a number. So does a calculator's answer.
func doubtNumber(members []member) {
	identifies := func(m member) bool {
		return m.kind != jx.Null && (m.key.name == "id" || m.key.name == "url" || m.key.name == "title")
	}
	for _, m := range members {
		if !m.key.isNumber || slices.ContainsFunc(members, identifies) {
			continue
		}
		for s := m.shape; s != nil; s = s.items {
			s.measure = s.kinds&numberKind != 0
		}
	}
}

// judgeNumber calls a number a measure unless it is whole and its key says that it always will be.
func judgeNumber(literal string, k key) (measure, large bool) {
	const largestExact, largestExponent = 1 << 53, 300
	number := jsontree.ParseDecimal(literal)
	whole, fits := number.Int64()
	if !fits {
		return true, number.IsWhole() || number.Magnitude() > largestExponent
	}
	return !k.counts && !k.isNumber, whole > largestExact || whole < -largestExact
}

func isDateTime(text []byte) bool {
	const shortest = len("2006-01-02T15:04:05Z")
	return len(text) >= shortest && text[10] == 'T' && new(time.Time).UnmarshalText(text) == nil
}
