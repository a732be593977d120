package lint

import (
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/rank"
)

const ruleTwin = "indistinguishable-tools"

// findTwins finds each tool that a search cannot tell from an earlier one. It changes no linter.
func findTwins(tools []*linter) []rank.Twin {
	documents := make([]rank.Document, len(tools))
	for i, l := range tools {
		documents[i] = l.tool.Document(l.kit)
	}
	return rank.Twins(documents)
}

func noteTwins(tools []*linter, twins []rank.Twin) {
	for _, twin := range twins {
		why := "their names and descriptions have nearly the same words"
		if twin.SameDescription {
			why = "their descriptions say the same"
		}
		l, other := tools[twin.Document], tools[twin.Of].tool.Slug
		if toolkit := tools[twin.Of].kit; toolkit != l.kit {
			other += " of toolkit " + toolkit
		}
		finding := l.add(diag.Note, ruleTwin, 0, "", "a search cannot tell it from "+other+": "+why)
		finding.Fix = "exclude one, or say how they differ under tools in the config"
	}
}
