package madeup

import (
	"encoding/json"
	"hash/crc32"
	"strings"
)

// Results gives three results of a tool, like those of a REST service: a short receipt where something was removed,
// else a record or a page of them. Records hold people, labels and at times their whole project, and later ones have nulls.
func Results(slug string) [][]byte {
	results := make([][]byte, 3)
	for i := range results {
		// The same seed gives each of them the same keys.
		maker := resultMaker{random: newRandom(uint64(crc32.ChecksumIEEE([]byte(slug)))), hasNulls: i > 0}
		results[i], _ = json.Marshal(maker.result(slug)) // it holds only maps, lists and scalars
	}
	return results
}

type resultMaker struct {
	random
	hasNulls bool
}

func (m resultMaker) result(slug string) object {
	switch {
	case strings.Contains(slug, "_DELETE_"), strings.Contains(slug, "_REMOVE_"):
		return object{"status": 204, "message": "It is gone.", "request_id": "7f3a"}
	case strings.Contains(slug, "_LIST_"):
		return object{"total_count": 2, "items": []object{m.record()}}
	}
	return m.record()
}

func (m resultMaker) record() object {
	record := m.fields(8 + m.IntN(16))
	for _, role := range m.some(m.IntN(3), []string{"author", "assignee", "closed_by", "sender"}) {
		record[role] = person
	}
	if m.chance(30) {
		record["labels"] = []object{{"id": 31, "name": "urgent", "color": "ff6600", "description": "Look at it today.", "is_default": false}}
	}
	if m.chance(25) {
		project := resultMaker{random: newRandom(3), hasNulls: m.hasNulls}.fields(50) // the same in every tool
		project["owner"] = person
		record["project"] = project
	}
	return record
}

var person = object{
	"id": 4711, "login": "someone", "display_name": "Some One", "kind": "member", "is_admin": false, "time_zone": "UTC",
	"url": link, "avatar_url": link, "profile_url": link, "projects_url": link, "teams_url": link, "events_url": link,
}

const link = "https://example.com/api/1"

func (m resultMaker) fields(count int) object {
	fields := object{"id": 1024, "url": link}
	for len(fields) < count {
		key, value := m.field()
		if mayBeNull := m.chance(15); mayBeNull && m.hasNulls {
			value = nil
		}
		fields[key] = value
	}
	return fields
}

func (m resultMaker) field() (key string, value any) {
	switch roll := m.IntN(100); {
	case roll < 15:
		return m.one(things) + "_" + m.one(quantities), m.IntN(5000)
	case roll < 25:
		return "is_" + m.one(qualities), m.chance(50)
	case roll < 37:
		return m.one(moments) + "_at", "2026-03-14T09:26:53Z"
	case roll < 60:
		return m.one(things) + "s_url", link
	case roll < 64:
		return m.one(things) + "_names", m.some(2, things)
	}
	return m.one(attributes), m.one(remarks)
}
