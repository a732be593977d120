// The driver is compiled with generated toolkits, and takes each value it is sent down every path.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"maps"
	"os"
	"reflect"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/support"
)

type request struct {
	Package, Slug string
	Value         []byte
	IsResult      bool
}

type outcome struct {
	JSON   string
	Error  string
	Faults []executor.Fault
}

type response struct {
	Decoded, Plain, Typed, Dispatched outcome
	Repairs                           int
	Go                                string
	Took                              time.Duration
}

func outcomeOf(data []byte, err error) outcome {
	if e, ok := errors.AsType[*executor.Error](err); ok {
		return outcome{Error: e.Error(), Faults: e.Faults}
	} else if err != nil {
		return outcome{Error: err.Error()}
	}
	return outcome{JSON: string(data)}
}

func main() {
	go capMemory()
	tools := map[[2]string]*executor.Tool{}
	for pkg, list := range toolkits {
		for _, t := range list {
			tools[[2]string{pkg, t.Slug()}] = t
		}
	}
	out := json.NewEncoder(os.Stdout)
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var req request
		if err := in.Decode(&req); err != nil {
			log.Fatal(err)
		}
		tool := tools[[2]string{req.Package, req.Slug}]
		if tool == nil {
			log.Fatalf("no tool %s in %s", req.Slug, req.Package)
		}
		answer := arguments
		if req.IsResult {
			answer = result
		}
		if err := out.Encode(answer(tool, req.Value)); err != nil {
			log.Fatal(err)
		}
	}
}

// capMemory ends the program if its heap passes 512 MiB.
func capMemory() {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		if metrics.Read(sample); sample[0].Value.Uint64() > 512<<20 {
			log.Fatal("the heap has passed its cap")
		}
	}
}

func arguments(tool *executor.Tool, args []byte) (r response) {
	ctx := context.Background()
	var sent []byte
	ex := executor.New(executor.BackendFunc(func(_ context.Context, call *executor.Call) (*executor.Result, error) {
		sent = call.Arguments()
		return nil, nil
	}))

	start := time.Now()
	in, err := tool.Decode(args)
	r.Took = time.Since(start)
	if r.Decoded = outcomeOf(nil, err); err == nil {
		r.Decoded, r.Go = outcomeOf(json.Marshal(in)), set(reflect.ValueOf(in))
	}

	// Through encoding/json, a value that breaks its schema can reach a typed call.
	plain := reflect.New(reflect.TypeOf(tool.Spec.Input).Elem()).Interface()
	if r.Plain = outcomeOf(nil, json.Unmarshal(args, plain)); r.Plain.Error == "" {
		r.Plain = outcomeOf(json.Marshal(plain))
		_, err = support.Call(ctx, ex, tool, reflect.ValueOf(plain).Elem().Interface(), []executor.Option{executor.AllowMismatch()})
		r.Typed = outcomeOf(sent, err)
	}

	var report executor.Report
	start = time.Now()
	_, err = ex.Dispatch(ctx, tool, args, executor.Capture(&report))
	r.Dispatched, r.Repairs, r.Took = outcomeOf(sent, err), len(report.Repairs), max(r.Took, time.Since(start))
	return r
}

func result(tool *executor.Tool, data []byte) (r response) {
	out := reflect.New(reflect.TypeOf(tool.Spec.Output).Elem()).Interface()
	if r.Plain = outcomeOf(nil, json.Unmarshal(data, out)); r.Plain.Error == "" {
		r.Plain, r.Go = outcomeOf(json.Marshal(out)), set(reflect.ValueOf(out))
	}

	// Only the output is of interest, so the call's input is left unchecked.
	probe := &executor.Tool{Spec: executor.Spec{Input: (*struct{})(nil), Output: tool.Spec.Output, OutputSchema: tool.Spec.OutputSchema}}
	ex := executor.New(executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) { return executor.NewResult(data), nil }))
	out, err := support.Call(context.Background(), ex, probe, struct{}{}, nil)
	if r.Typed = outcomeOf(nil, err); err == nil {
		r.Typed = outcomeOf(json.Marshal(fields(reflect.ValueOf(out))))
	}
	return r
}

// fields gives what a program reads in the fields of an output, by reflection alone and with nothing that the codec keeps.
func fields(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return nil
		}
		return fields(v.Elem())
	case reflect.Map:
		object := map[string]any{}
		for key, value := range v.Seq2() {
			object[key.String()] = fields(value)
		}
		return unlessNil(v, object)
	case reflect.Slice:
		if raw, ok := v.Interface().(json.RawMessage); ok {
			return unlessNil(v, raw)
		}
		list := []any{}
		for _, item := range v.Seq2() {
			list = append(list, fields(item))
		}
		return unlessNil(v, list)
	case reflect.Struct:
		return structFields(v)
	}
	return v.Interface()
}

func unlessNil(v reflect.Value, value any) any {
	if v.IsNil() {
		return nil
	}
	return value
}

func structFields(v reflect.Value) any {
	object, tuple := map[string]any{}, []any(nil)
	for field, value := range v.Fields() {
		if !field.IsExported() {
			continue
		}
		role, read := field.Tag.Get("toolbind"), fields(value)
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case strings.Contains(role, "branch"):
			if object = nil; read != nil {
				return read
			}
		case read == nil:
		case role == "nonobject":
			return read
		case role == "additional":
			maps.Copy(object, read.(map[string]any))
		case role == "rest":
			tuple = append(tuple, read.([]any)...)
		case strings.Contains(role, "item"):
			tuple = append(tuple, read)
		default:
			object[cmp.Or(field.Tag.Get("key"), key)] = read
		}
	}
	if tuple != nil {
		return tuple
	}
	return object
}

// set lists the Go fields that hold something, as in "Pet Pet.Cat Pet.Cat.Lives ".
func set(v reflect.Value) string {
	var text []byte
	var walk func(v reflect.Value, path string)
	walk = func(v reflect.Value, path string) {
		if v = reflect.Indirect(v); len(path) > 200 {
			return
		}
		if v.Kind() == reflect.Slice && v.Len() > 0 {
			walk(v.Index(0), path)
		}
		if v.Kind() != reflect.Struct {
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() && !value.IsZero() {
				text = append(text, path+field.Name+" "...)
				walk(value, path+field.Name+".")
			}
		}
	}
	walk(v, "")
	return string(text)
}
