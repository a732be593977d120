package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/check/diff"
	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/suggest"
	"github.com/toolbind/toolbind/internal/remote/composioapi"
	"github.com/toolbind/toolbind/internal/remote/declared"
	"github.com/toolbind/toolbind/internal/remote/pull"
	"github.com/toolbind/toolbind/internal/remote/reference"
)

func pullCommand() *cobra.Command {
	var (
		p          puller
		configFile string
		only       []string
	)
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Fetch catalogs from Composio and from MCP servers",
		Long: `Fetch the catalog of every toolkit that has a source in toolbind.yaml, or of the one given.

A file that a pull fails to refresh stays as it was. A pull ends with what has changed.`,
		Example: "  toolbind pull\n  toolbind pull composio github gmail --out schemas\n  toolbind pull mcp --out schemas/docs.json https://example.com/mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, jobs, err := configuredPulls(cmd, configFile, only)
			if err != nil {
				return err
			}
			p.config, p.Dir = cfg, filepath.Dir(configFile)
			return p.run(cmd, jobs)
		},
	}
	cmd.Flags().StringVarP(&configFile, "config", "c", config.FileName, "the config `file`")
	cmd.Flags().StringSliceVar(&only, "only", nil, "pull only these `toolkits` of the config")
	cmd.PersistentFlags().DurationVar(&p.Timeout, "timeout", 30*time.Second, "how long a server may take to start, and to answer each request")
	cmd.PersistentFlags().IntVar(&p.PageSize, "page-size", composioapi.ToolsPerPage, "how many tools to ask Composio for at a time")
	cmd.AddCommand(pullComposioCommand(&p), pullMCPCommand(&p))
	return cmd
}

func configuredPulls(cmd *cobra.Command, file string, only []string) (*config.Config, []pullJob, error) {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, noConfig(file, "run toolbind pull composio or toolbind pull mcp, or toolbind init")
	}
	cfg, diags := config.Load(generator.Disk, file)
	if cfg == nil {
		return nil, nil, printDiagnostics(cmd, diags)
	}
	var (
		jobs  []pullJob
		names []string
	)
	for _, name := range slices.Sorted(maps.Keys(cfg.Toolkits)) {
		toolkit := cfg.Toolkits[name]
		if toolkit.Source == nil {
			continue
		}
		if toolkit.Source.Composio != "" { // else the pulled version would silently override the toolkit's
			toolkit.Source.Version = cmp.Or(toolkit.Source.Version, toolkit.Version)
		}
		if err := declared.Check(*toolkit.Source); err != nil {
			diags.Errorf(cfg.Position("toolkits", name, "source"), "config", "%v", err)
		}
		if names = append(names, name); only == nil || slices.Contains(only, name) {
			jobs = append(jobs, pullJob{*toolkit.Source, filepath.FromSlash(toolkit.Schema)})
		}
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			diags.Errorf(cfg.Position("toolkits"), "config", "no toolkit named %q has a source%s", name, suggest.Hint(name, names))
		}
	}
	if names == nil {
		diags.Errorf(cfg.Position("toolkits"), "config", "no toolkit has a source to pull from; add one, such as source: {composio: github}")
	}
	return cfg, jobs, printDiagnostics(cmd, diags)
}

func pullComposioCommand(p *puller) *cobra.Command {
	var out, version string
	cmd := &cobra.Command{
		Use:   "composio TOOLKIT... --out DIR",
		Short: "Fetch the tools and triggers of Composio toolkits",
		Long: `Write DIR/TOOLKIT.json for each toolkit, with its tools, its triggers and its version.

The key comes from COMPOSIO_API_KEY, and another address than Composio's from COMPOSIO_BASE_URL.`,
		Example: "  toolbind pull composio github gmail --out schemas\n  toolbind pull composio github --version 20260113_00 --out schemas",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, toolkits []string) error {
			var jobs []pullJob
			for _, toolkit := range toolkits {
				slug, err := composioapi.Slug(toolkit)
				if err != nil {
					return usageError{err}
				}
				jobs = append(jobs, pullJob{config.Source{Composio: slug, Version: version}, filepath.Join(out, slug+".json")})
			}
			return p.run(cmd, jobs)
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the `folder` for the catalogs")
	cmd.Flags().StringVar(&version, "version", "", "the toolkits' `version`, if not their current one")
	_ = cmd.MarkFlagRequired("out") // the flag exists
	return cmd
}

func pullMCPCommand(p *puller) *cobra.Command {
	var (
		out          string
		headers, env []string
	)
	cmd := &cobra.Command{
		Use:   "mcp --out FILE (URL | -- COMMAND...)",
		Short: "Fetch the tools of an MCP server",
		Long: `Write the tools of an MCP server to FILE. The server is an HTTP endpoint, or a command to run.
If the endpoint asks you to sign in, your browser opens, and the token is kept in a private file.

A command inherits only a few harmless environment variables, such as PATH. Name the others with --env.
In --env, a header or the URL, ${NAME} is read from the environment, so that no credential need be typed.`,
		Example: `  toolbind pull mcp --out schemas/memory.json -- npx -y @modelcontextprotocol/server-memory
  toolbind pull mcp --out schemas/tickets.json --env TICKETS_TOKEN --env REGION=eu -- ./tickets-server
  toolbind pull mcp --out schemas/docs.json --header 'Authorization: Bearer ${DOCS_TOKEN}' https://example.com/mcp`,
		RunE: func(cmd *cobra.Command, args []string) error {
			source := config.Source{Headers: map[string]string{}, Env: map[string]string{}}
			switch dash := cmd.ArgsLenAtDash(); {
			case dash == 0 && len(args) > 0:
				for _, word := range args { // the user's shell has had its turn
					source.Command = append(source.Command, reference.Escape(word))
				}
			case dash < 0 && len(args) == 1 && strings.ContainsAny(args[0], ":$"):
				source.URL = args[0]
			default:
				return usagef("give one URL, or a command after --")
			}
			for _, header := range headers {
				name, value, ok := strings.Cut(header, ":")
				if !ok {
					return usagef("a header is written as 'Name: value'")
				}
				source.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
			}
			for _, setting := range env {
				name, value, hasValue := strings.Cut(setting, "=")
				if !hasValue {
					value = "${" + name + "}"
				}
				source.Env[name] = value
			}
			if err := declared.Check(source); err != nil {
				return usageError{err}
			}
			return p.run(cmd, []pullJob{{source, out}})
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the catalog `file`; its name becomes the toolkit's")
	cmd.Flags().StringArrayVarP(&headers, "header", "H", nil, "an HTTP header, as `'Name: value'`; may be repeated")
	cmd.Flags().StringArrayVarP(&env, "env", "e", nil, "a variable for the command, as `NAME=value`, or NAME to pass on yours; may be repeated")
	_ = cmd.MarkFlagRequired("out") // the flag exists
	return cmd
}

type pullJob struct {
	source config.Source
	file   string
}

type puller struct {
	pull.Options
	config *config.Config // nil unless the sources come from it
}

// run goes on after a failure, so that one server which is down does not hold back the others.
func (p *puller) run(cmd *cobra.Command, jobs []pullJob) (failure error) {
	if p.PageSize < 1 || p.PageSize > composioapi.ToolsPerPage || p.Timeout <= 0 {
		return usagef("--page-size must be from 1 to %d, and --timeout above zero", composioapi.ToolsPerPage)
	}
	p.Open = signInPage(cmd)
	for _, job := range jobs {
		if job.file == "" {
			return usagef("--out is empty")
		}
		name := diag.Printable(filepath.ToSlash(job.file))
		p.Progress = progressPrinter(cmd, name)
		cmd.PrintErrf("%s: pulling\n", name)
		update, err := pull.ToFile(cmd.Context(), job.source, job.file, p.Options)
		if err != nil {
			cmd.PrintErrf("toolbind: %s was not pulled: %s\n", name, diag.Printable(err.Error()))
			if failure = errFindings; cmd.Context().Err() != nil {
				break
			}
			continue
		}
		printUpdate(cmd, name, update)
		if update.Old != nil && update.Changed() {
			p.printChanges(cmd, filepath.ToSlash(job.file), update.Old)
		}
	}
	return failure
}

// progressPrinter prints the first page, and then at most one line a second.
func progressPrinter(cmd *cobra.Command, name string) func(kind string, done, total int) {
	var printed time.Time
	return func(kind string, done, total int) {
		if done == 0 || time.Since(printed) < time.Second {
			return
		}
		if printed = time.Now(); total > 0 {
			cmd.PrintErrf("%s: %d of %d %s\n", name, done, total, kind)
		} else {
			cmd.PrintErrf("%s: %s listed\n", name, report.Count(done, strings.TrimSuffix(kind, "s")))
		}
	}
}

func printUpdate(cmd *cobra.Command, name string, update pull.Update) {
	state := "updated"
	if update.Old == nil {
		state = "written"
	} else if !update.Changed() {
		state = "unchanged"
	}
	contents := report.Count(update.Tools, "tool")
	if update.Triggers > 0 {
		contents += " and " + report.Count(update.Triggers, "trigger")
	}
	if update.Version != "" {
		contents += " at version " + diag.Printable(update.Version)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: %s; %s\n", name, contents, state)
}

// printChanges says what toolbind diff would: the config's selection, hooks and waivers apply to a catalog that it lists.
func (p *puller) printChanges(cmd *cobra.Command, file string, old []byte) {
	cfg := p.config
	if cfg == nil {
		cfg, _ = config.Load(generator.Disk, config.FileName) // there need be none, and generate reports its faults
	}
	cfg = cmp.Or(cfg, new(config.Config))
	changes, diags := diff.Sides(cfg, diff.Side{FS: replacedFile{file, old}, Path: file}, diff.Side{FS: generator.Disk, Path: file})
	if diags.HasErrors() {
		cmd.PrintErrf("%s: there is nothing to compare, since the old or the new file could not be read: %s\n", diag.Printable(file), diag.Printable(diags[0].Message))
		return
	}
	report.Waive(cfg.Waivers, changes)
	_ = diff.PrintSummary(cmd.OutOrStdout(), changes) // the pull is done, whatever becomes of the summary
}

// replacedFile is the disk with other text in one file.
type replacedFile struct {
	file string
	text []byte
}

func (b replacedFile) Open(name string) (fs.File, error) {
	if path.Clean(name) != path.Clean(b.file) {
		return generator.Disk.Open(name)
	}
	return fstest.MapFS{path.Base(name): {Data: b.text}}.Open(path.Base(name))
}
