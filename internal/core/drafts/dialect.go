package drafts

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/wordset"
)

// draft is a version of JSON Schema. The zero draft stands for a schema that
// names none: it is read as 2020-12, and the forms of older drafts are understood.
type draft int

const (
	unstated  draft = 0
	draft4    draft = 4
	draft6    draft = 6
	draft7    draft = 7
	draft2019 draft = 2019
	draft2020 draft = 2020
)

var metaschemas = map[string]draft{
	"json-schema.org/draft-04/schema":      draft4,
	"json-schema.org/draft-06/schema":      draft6,
	"json-schema.org/draft-07/schema":      draft7,
	"json-schema.org/draft/2019-09/schema": draft2019,
	"json-schema.org/draft/2020-12/schema": draft2020,
}

func draftOf(url string) (draft, bool) {
	_, address, _ := strings.Cut(strings.TrimSuffix(url, "#"), "://")
	d, ok := metaschemas[address]
	return d, ok
}

// refStandsAlone reports whether the keywords beside $ref are to be ignored.
func (d draft) refStandsAlone() bool { return d != unstated && d <= draft7 }

// lifetimes gives the first and last draft of the keywords that not every draft has.
var lifetimes = map[string][2]draft{
	"const": {draft6, draft2020}, "contains": {draft6, draft2020}, "propertyNames": {draft6, draft2020},
	"if": {draft7, draft2020}, "then": {draft7, draft2020}, "else": {draft7, draft2020},
	"dependentRequired": {draft2019, draft2020}, "dependentSchemas": {draft2019, draft2020},
	"minContains": {draft2019, draft2020}, "maxContains": {draft2019, draft2020},
	"unevaluatedItems": {draft2019, draft2020}, "unevaluatedProperties": {draft2019, draft2020},
	"$recursiveRef": {draft2019, draft2019}, "$dynamicRef": {draft2020, draft2020},
	"prefixItems": {draft2020, draft2020}, "dependencies": {draft4, draft7},
}

func (d draft) has(keyword string) bool {
	if d == unstated {
		return true
	}
	span, ok := lifetimes[keyword]
	return !ok || span[0] <= d && d <= span[1]
}

// spellings are the keywords as Gemini's SDKs and Vertex AI write them.
var spellings = map[string]string{
	"any_of": "anyOf", "additional_properties": "additionalProperties",
	"min_items": "minItems", "max_items": "maxItems", "min_length": "minLength", "max_length": "maxLength",
	"min_properties": "minProperties", "max_properties": "maxProperties",
	"property_ordering": "propertyOrdering",
}

var (
	// Keywords by what they hold.
	holdsSchemas = wordset.In(`items prefixItems additionalItems additionalProperties contains propertyNames not if then else
		allOf anyOf oneOf unevaluatedItems unevaluatedProperties contentSchema`)
	holdsNamedSchemas = wordset.In(`properties patternProperties dependentSchemas dependencies $defs definitions`)

	// structural keywords have done their work once references are resolved.
	structural = wordset.In(`$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $defs definitions $comment`)

	annotations = wordset.In(`readOnly writeOnly contentEncoding contentMediaType contentSchema discriminator externalDocs xml
		propertyOrdering optional enumNames enumDescriptions markdownDescription file_uploadable file_downloadable
		human_parameter_name human_parameter_description`)
)

var plainKeywords = wordset.In(`type title description format default deprecated examples example enum const minimum maximum
	exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties pattern
	uniqueItems required nullable minContains maxContains dependentRequired`)

// IsKeyword reports whether key means something in a schema.
func IsKeyword(key string) bool {
	return plainKeywords[key] || holdsSchemas[key] || holdsNamedSchemas[key] || structural[key] || annotations[key] || isReference(key)
}

// CanHold reports whether an object is a fitting value for a keyword. It tells
// a schema from a map of properties that happen to be named like keywords.
func CanHold(keyword string, object *jsontree.Value) bool {
	if holdsNamedSchemas[keyword] || keyword == "dependentRequired" {
		return !slices.ContainsFunc(object.Members, func(m jsontree.Member) bool { return m.Value.Kind == jsontree.String })
	}
	return holdsSchemas[keyword] || keyword == "const" || keyword == "default" || keyword == "$vocabulary" || strings.HasPrefix(keyword, "x-")
}
