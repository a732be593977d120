# yaml-language-server: $schema=docs/toolbind.schema.json
version: 1
out: generated
toolkits:
  github:
    schema: schemas/github.json
    hooks:
      before: [GITHUB_CREATE_AN_ISSUE, "tag:destructive"]
  hackernews:
    schema: schemas/hackernews.json
  orders:
    schema: schemas/orders.yaml
    tools:
      search_orders:
        bind: [shop]
        hide: [debug]
        params:
          limit:
            narrow: {maximum: 50}
