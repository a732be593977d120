package emit

import "github.com/toolbind/toolbind/internal/toolkit"

func triggerSources(*toolkit.Toolkit) []source { return nil }
