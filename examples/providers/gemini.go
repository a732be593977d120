package providers

import (
	"context"

	"google.golang.org/genai"

	"github.com/toolbind/toolbind/examples/providers/tools/library"
	geminitools "github.com/toolbind/toolbind/examples/providers/tools/provider/gemini"
	"github.com/toolbind/toolbind/executor"
)

// AskGemini uses GenerateContent.
func AskGemini(ctx context.Context, client *genai.Client, ex *executor.Executor, model, question string, onText func(string)) (string, error) {
	tools, err := geminitools.New(ex, library.Tools())
	if err != nil {
		return "", err
	}
	config, history := &genai.GenerateContentConfig{Tools: tools.Tools()}, genai.Text(question)
	send := func() (*genai.GenerateContentResponse, error) {
		if onText != nil {
			return geminitools.Collect(client.Models.GenerateContentStream(ctx, model, history, config), onText)
		}
		return client.Models.GenerateContent(ctx, model, history, config)
	}
	for {
		response, err := send()
		if err != nil {
			return "", err
		}
		contents, err := tools.Handle(ctx, response)
		if err != nil {
			return "", err
		}
		if contents == nil {
			return response.Text(), nil
		}
		history = append(history, contents...)
	}
}
