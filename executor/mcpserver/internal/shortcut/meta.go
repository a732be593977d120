package shortcut

import (
	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// withoutHandshake is the revision in which each request says in its _meta who has sent it.
const withoutHandshake = "2026-07-28"

// readMeta fails where the SDK would refuse the call for its _meta, or must know more of it than who the client is.
func (c *call) readMeta(meta []byte) error {
	if meta == nil {
		return nil
	}
	if err := json.Unmarshal(meta, &c.params.Meta); err != nil {
		return err
	}
	revision, namesRevision := c.params.Meta[mcp.MetaKeyProtocolVersion]
	if !namesRevision {
		return nil
	}
	var client struct {
		Info         *mcp.Implementation `json:"io.modelcontextprotocol/clientInfo"`
		Capabilities *struct {
			mcp.ClientCapabilities
			Roots *mcp.RootCapabilities `json:"roots"` //nolint:staticcheck // clients still send it
		} `json:"io.modelcontextprotocol/clientCapabilities"`
	}
	err := json.Unmarshal(meta, &client)
	_, hasInfo := c.params.Meta[mcp.MetaKeyClientInfo]
	_, wantsLogs := c.params.Meta[mcp.MetaKeyLogLevel] //nolint:staticcheck // clients still send it
	if err != nil || revision != withoutHandshake || client.Capabilities == nil || hasInfo && client.Info == nil || wantsLogs {
		return errUnusual
	}
	capabilities := &client.Capabilities.ClientCapabilities
	if roots := client.Capabilities.Roots; roots != nil {
		capabilities.RootsV2, capabilities.Roots = roots, *roots //nolint:staticcheck // the SDK sets both
	}
	c.client = &mcp.InitializeParams{ProtocolVersion: withoutHandshake, Capabilities: capabilities, ClientInfo: client.Info}
	return nil
}
