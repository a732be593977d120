// Package middleware has stock options for an executor: a cache, redaction,
// spilling, auth headers and logging. Limit one to some tools with [executor.For].
package middleware
