# yaml-language-server: $schema=../../docs/toolbind.schema.json
version: 1
out: generated
toolkits:
  desk:
    schema: desk.json
