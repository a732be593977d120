// Package limits holds every bound on input, as docs/reference/limits.md states them.
package limits

import "time"

const (
	// CatalogBytes bounds one catalog or config file.
	CatalogBytes = 256 << 20
	// CatalogDepth bounds the nesting of a catalog, and a chain of references.
	CatalogDepth = 1000
	// Expansion bounds the nodes that references and YAML aliases may add to one document.
	Expansion = 100_000
	// ArgumentBytes bounds one call's arguments.
	ArgumentBytes = 16 << 20
	// ArgumentDepth bounds the nesting of one call's arguments.
	ArgumentDepth = 200
	// ResponseBytes bounds one response from a backend.
	ResponseBytes = 64 << 20
	// LearnedDepth bounds the nesting of a result that a schema is learned from.
	LearnedDepth = 200
	// RedactionDepth bounds the levels of escaping that redaction undoes.
	RedactionDepth = 64
	// RedactionCopies bounds the memory for those levels, as a multiple of the result.
	RedactionCopies = 8
	// RedactionPasses bounds how often redaction reads a result.
	RedactionPasses = 64
	// ClaudeImageBytes bounds an image for Anthropic and Bedrock. It is 5 MiB in base64.
	ClaudeImageBytes = 5 << 20 / 4 * 3
	// BedrockDocumentBytes bounds a document for Bedrock.
	BedrockDocumentBytes = 4_500_000
	// ModelResultBytes bounds the text that a model reads of one result, unless the program sets another bound.
	ModelResultBytes = 200_000
	// DurablePayloadBytes bounds what a workflow sends or returns. Temporal refuses more than 2 MiB.
	DurablePayloadBytes = 1_800_000
	// DurableConversationBytes is the size up to which a workflow adds results to a conversation. The rest is for the model's answer.
	DurableConversationBytes = 1_600_000
	// DurableResultBytes bounds one result in a workflow.
	DurableResultBytes = 1_000_000
	// DurableNoteBytes is the size of a result for which there is always room.
	DurableNoteBytes = 1000
	// DurableHistoryBytes ends a run before Temporal would, at 50 MiB.
	DurableHistoryBytes = 40_000_000
	// DurableHistoryEvents ends a run before Temporal would, at 51,200 events.
	DurableHistoryEvents = 45_000
	// NumberDigits bounds the length of a number, and its exponent where it must be written out.
	NumberDigits = 1000
	// CheckTime bounds backtracking patterns and rare keywords in one call.
	CheckTime = time.Second
	// Rereading bounds how many bytes are read again to try nested unions.
	Rereading = 128 << 20
	// RereadingPerByte is added to that for each byte of the value.
	RereadingPerByte = 16
	// RepairBytes bounds the arguments that are repaired. It is more than a model can write.
	RepairBytes = 1 << 20
	// QueryBytes bounds what a search for tools reads of its query.
	QueryBytes = 4096
	// FoundTools bounds what one search gives a model.
	FoundTools = 20
	// FoundBytes bounds their definitions past the first three, unless the model asks for a number.
	FoundBytes = 13_000
	// DeclaredDeferredTools bounds the deferred tools of one request to Anthropic.
	DeclaredDeferredTools = 10_000
	// Faults bounds the faults in one error.
	Faults = 20
)
