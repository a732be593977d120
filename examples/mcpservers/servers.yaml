version: 1
out: tools
toolkits:
  filesystem:
    schema: schemas/filesystem.json
    source:
      command: [node_modules/.bin/mcp-server-filesystem, .]
    include: [read_text_file]
    hooks:
      before: [read_text_file]
  memory:
    schema: schemas/memory.json
    source:
      command: [node_modules/.bin/mcp-server-memory]
  everything:
    schema: schemas/everything.json
    source:
      command: [node_modules/.bin/mcp-server-everything]
    include: [get-tiny-image]
