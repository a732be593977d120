package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/internal/check/drift"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/gen/learn"
	"github.com/toolbind/toolbind/internal/gen/learned"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

// learning is one run of toolbind learn.
type learning struct {
	checking
	tool         string
	check, reset bool

	cmd   *cobra.Command
	files []string
	diags diag.List
}

func learnCommand() *cobra.Command {
	var l learning
	cmd := &cobra.Command{
		Use:   "learn [FILE...]",
		Short: "Learn output schemas from results",
		Long: `Learn what a tool returns from its results. More results only widen a schema, and it holds none of their values.

A FILE holds a result as JSON, one on each line, a saved MCP reply, or a recording of package executortest.
It may be a folder, or - for standard input. With no FILE, the recordings beneath the config's folder are read.

For plain files the schema is printed. For recordings, or with --tool, it is written beside the tool's
catalog, where generate finds it. With --check nothing is written, and results that would change a learned
schema, or that break a declared one, give exit code 1.`,
		Example: "  toolbind learn one.json two.json\n  toolbind learn --tool search_nodes one.json two.json\n  toolbind learn\n  toolbind learn --check",
		RunE:    l.run,
	}
	l.addFlags(cmd)
	cmd.Flags().StringVarP(&l.tool, "tool", "t", "", "the `tool` that plain files are results of, and the only one to take from recordings")
	cmd.Flags().BoolVar(&l.check, "check", false, "write nothing, and fail where results no longer fit the schemas")
	cmd.Flags().BoolVar(&l.reset, "reset", false, "first forget what was learned of the tools that these results are of")
	cmd.MarkFlagsMutuallyExclusive("check", "reset")
	_ = cmd.RegisterFlagCompletionFunc("tool", completeTools(&l.configFile)) // the flag exists
	return cmd
}

func (l *learning) run(cmd *cobra.Command, args []string) error {
	l.cmd = cmd
	if cmd.Flags().Changed("format") && !l.check {
		return usagef("--format goes only with --check")
	}
	hasConfig := !isMissing(l.configFile) || cmd.Flags().Changed("config")
	if len(args) == 0 && !hasConfig {
		return usageError{noConfig(l.configFile, "give files that hold results")}
	}
	if err := l.refuseToolName(args); err != nil {
		return err
	}
	if err := l.findFiles(args); err != nil {
		return err
	}
	// Plain files name no tool, and without a config a recording's tools have no catalog to lie beside.
	hasRecordings := slices.ContainsFunc(l.files, isRecording)
	justPrints := !hasRecordings && l.tool == "" || hasRecordings && !hasConfig
	if justPrints && !l.check && !l.reset {
		return l.print()
	}
	if l.check {
		return l.checkDrift()
	}
	return l.write()
}

// print prints the one schema that all the results give.
func (l *learning) print() error {
	var (
		learner   learn.Learner
		count     int
		hasFields bool
	)
	recorded := map[string]bool{}
	err := l.each(func(r learn.Result) {
		name := r.Toolkit + "/" + r.Tool
		if r.Tool != "" && l.tool != "" && l.tool != r.Tool && l.tool != name {
			return
		}
		if r.Tool != "" {
			recorded[name] = true
		}
		switch {
		case r.Failed:
			l.diags.Warnf(r.Position, "learned", "this result is a failure, and is passed over")
		case r.JSON == nil:
			l.diags.Warnf(r.Position, "result-not-json", "this result is %s, and is passed over", r.Form())
		default:
			count++
			hasFields = hasFields || r.HasFields()
			l.noteError(r, learner.Add(r.JSON, r.Arguments))
		}
	})
	if err != nil {
		return err
	}
	if len(recorded) > 1 {
		return fmt.Errorf("these are the results of several tools, so pick one with --tool: %s", strings.Join(slices.Sorted(maps.Keys(recorded)), ", "))
	}
	if count > 0 && !hasFields {
		l.diags.Warnf(diag.Position{}, "result-not-json", "no result is a JSON object or list, so the schema has no fields")
	}
	if err := printDiagnostics(l.cmd, l.diags); err != nil {
		return err
	}
	if count == 0 {
		return errNothingToLearn
	}
	_, err = l.cmd.OutOrStdout().Write(learned.Format(learner.PlainSchema()))
	return err
}

// noteError reports err, unless it is nil, at a result.
func (l *learning) noteError(r learn.Result, err error) {
	if err != nil {
		l.diags.Errorf(r.Position, "learned", "%v", err)
	}
}

var errNothingToLearn = errors.New("no result gave anything to learn from")

func (l *learning) write() error {
	p, err := loadProject(l.cmd, l.configFile, withoutFields)
	if err != nil {
		return err
	}
	store := &learn.Store{Afresh: l.reset}
	declared, prose := map[*toolkit.Tool]bool{}, map[*toolkit.Tool]bool{}
	err = l.eachOfTool(p, func(_ *toolkit.Toolkit, tool *toolkit.Tool, r learn.Result) {
		switch {
		case tool.DeclaresOutput():
			declared[tool] = true
		case r.HasFields():
			l.noteError(r, store.Add(tool, r))
		case !prose[tool]:
			prose[tool] = true
			l.diags.Warnf(r.Position, "result-not-json", "%s gave %s; such results are passed over", tool.Slug, r.Form())
		}
	})
	if err := errors.Join(err, printDiagnostics(l.cmd, l.diags)); err != nil {
		return err
	}
	if len(declared) > 0 {
		fmt.Fprintf(l.cmd.OutOrStdout(), "%s with a declared output: nothing to learn\n", report.Count(len(declared), "tool"))
	} else if len(store.Lessons) == 0 {
		return errNothingToLearn
	}
	return saveLessons(l.cmd, l.cmd.OutOrStdout(), store)
}

// saveLessons writes the schemas, and says what has changed.
func saveLessons(cmd *cobra.Command, out io.Writer, store *learn.Store) error {
	const mostShown = 10
	if err := printDiagnostics(cmd, store.Save()); err != nil {
		return err
	}
	for _, lesson := range store.Lessons {
		changes, state := lesson.Changes, "widened"
		if lesson.IsFirst {
			state = "learned"
		} else if len(changes) == 0 {
			state = "unchanged"
		}
		fmt.Fprintln(out, report.Inert(fmt.Sprintf("%s: %s: %s; %s", lesson.File, lesson.Tool.Slug, report.Count(lesson.Results, "result"), state)))
		for _, change := range changes[:min(len(changes), mostShown)] {
			fmt.Fprintln(out, report.Inert("    "+change.Path+": "+change.Message))
		}
		if len(changes) > mostShown {
			fmt.Fprintf(out, "    and %d more\n", len(changes)-mostShown)
		}
	}
	return nil
}

func (l *learning) checkDrift() error {
	p, err := loadProject(l.cmd, l.configFile)
	if err != nil {
		return err
	}
	l.diags = report.CheckWaivers(p.config)
	checker := drift.New(&l.diags)
	if err := l.eachOfTool(p, checker.Check); err != nil {
		return err
	}
	findings := append(report.From(l.diags.Sorted()), checker.Findings...)
	report.Waive(p.config.Waivers, findings)
	summary := report.Count(checker.Checked, "result") + " checked: " + report.Tally(findings)
	return printReport(l.cmd, l.format, report.Report{Findings: findings, Summary: summary}, diag.Error)
}
