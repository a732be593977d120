package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/rank"
	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

func searchCommand() *cobra.Command {
	var (
		configFile, format string
		catalogs           []string
		limit              int
	)
	cmd := &cobra.Command{
		Use:   "search QUERY [FILE...]",
		Short: "Print the tools that a model's search would find",
		Long: `Print the tools that a model's search would find, the best first. It searches the tools of
toolbind.yaml with its changes, or those of the catalogs given. A catalog whose name does not end in
.json, .yaml or .yml, such as a folder, needs --catalog.

When nothing fits, it says so and gives exit code 1.`,
		Example: "  toolbind search open an issue\n  toolbind search --limit 3 \"delete repo\" schemas/github.json",
		Args:    cobra.MinimumNArgs(1),
		RunE: interruptible(func(cmd *cobra.Command, args []string) error {
			query, files := splitQuery(args)
			switch {
			case len(files) > 0 && cmd.Flags().Changed("config"):
				return usagef("give either --config or catalogs, not both")
			case strings.TrimSpace(query) == "":
				return usagef("the query is empty")
			case len(query) > limits.QueryBytes:
				return usagef("the query is longer than the limit of %d bytes", limits.QueryBytes)
			case limit < 1:
				return usagef("--limit must be at least 1")
			case format != "text" && format != "json":
				return usagef("--format must be text or json")
			}
			documents, err := searchable(cmd, configFile, append(catalogs, files...))
			if err != nil {
				return err
			}
			found := []foundTool{}
			index := rank.New(documents)
			hits := index.Search(query, limit, nil)
			for _, hit := range hits {
				d := documents[hit.Document]
				found = append(found, foundTool{d.Toolkit, d.Name, d.Description})
			}
			if err := printFound(cmd.OutOrStdout(), format, found); err != nil {
				return fmt.Errorf("cannot print the tools: %w", err)
			}
			if len(found) == 0 {
				return fmt.Errorf("no tool fits %q", query)
			}
			if index.IsDoubtful(query, hits) {
				cmd.PrintErrln("note: these tools only mention a word of the query, so a model gets their names and is told that none fits well")
			}
			return nil
		}),
	}
	cmd.Flags().StringVarP(&configFile, "config", "c", config.FileName, "the config `file`")
	cmd.Flags().StringArrayVar(&catalogs, "catalog", nil, "a catalog `file` or folder to search in place of the config's; may be repeated")
	cmd.Flags().IntVarP(&limit, "limit", "n", rank.UsualLimit, "print at most `N` tools")
	cmd.Flags().StringVarP(&format, "format", "f", "text", "how to print: text or json")
	cmd.MarkFlagsMutuallyExclusive("config", "catalog")
	return cmd
}

// splitQuery takes the catalogs off the end of the arguments, so that a query needs no quotes.
func splitQuery(args []string) (query string, files []string) {
	end := len(args)
	for end > 1 && slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(args[end-1]))) {
		end--
	}
	return strings.Join(args[:end], " "), args[end:]
}

// searchable loads the tools. Warnings about the catalogs are left to lint.
func searchable(cmd *cobra.Command, configFile string, catalogs []string) ([]rank.Document, error) {
	cfg, diags := &config.Config{}, diag.List(nil)
	for _, file := range catalogs {
		cfg.Catalogs = append(cfg.Catalogs, filepath.ToSlash(file))
	}
	if len(catalogs) == 0 {
		if _, err := os.Stat(configFile); errors.Is(err, fs.ErrNotExist) {
			return nil, noConfig(configFile, "run toolbind init, or give a catalog after the query")
		}
		cfg, diags = config.Load(generator.Disk, configFile)
		if cfg == nil {
			return nil, printDiagnostics(cmd, diags)
		}
	}
	toolkits := toolkit.Load(cfg, generator.Disk, &diags)
	if diags.HasErrors() {
		return nil, printDiagnostics(cmd, diags.Sorted())
	}
	var documents []rank.Document
	for _, kit := range toolkits {
		for _, t := range kit.Tools {
			documents = append(documents, t.Document(kit.Name))
		}
	}
	return documents, nil
}

type foundTool struct {
	Toolkit     string `json:"toolkit"`
	Tool        string `json:"tool"`
	Description string `json:"description"`
}

func printFound(out io.Writer, format string, found []foundTool) error {
	if format == "json" {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(found)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, t := range found {
		fmt.Fprintf(table, "%s\t%s\t%s\n", cell(t.Tool), cell(t.Toolkit), cell(fmt.Sprintf("%.100s", t.Description)))
	}
	return table.Flush()
}

// cell makes a catalog's text one line that a terminal only prints.
func cell(text string) string { return diag.Printable(strings.Join(strings.Fields(text), " ")) }
