package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolbind/toolbind/internal/gen/toolkit"
)

const triggerPath = executorPath + "/trigger"

func trigger(f *file, kit *shared, t *toolkit.Tool) {
	name, config, payload := t.Name+"Trigger", t.Name+"Config", t.Name+"Payload"
	declare(f, t.In, "holds the settings of ["+name+"].")
	if t.Out != nil {
		declare(f, t.Out, "is what an event of ["+name+"] carries.")
	} else {
		f.fill(comment(payload+" is what an event of ["+name+"] carries. The catalog declares no fields for it."), resultForm(), payload)
	}
	var w words
	descriptor := jen.Var().Add(w.hole(name)).Op("=").Qual(triggerPath, "Typed").Types(w.hole(config), w.hole(payload)).Values(
		jen.Id("Descriptor").Op(":").Add(kit.descriptor(&w, t, config, payload, nil)),
	)
	f.fill(docComment(name+" is the trigger "+t.Slug+".", t.Description), formOf(descriptor), w...)
}
