# A sample catalog, written for these examples. Its names and keywords are of the kinds that providers refuse.
tools:
  - name: books.search
    description: Finds books in the catalogue.
    annotations: {readOnlyHint: true}
    inputSchema:
      type: object
      properties:
        query: {type: string, title: Query, description: Words of the title., minLength: 1}
        $top: {type: integer, description: How many books to give., minimum: 1, maximum: 50}
        language: {type: string, enum: [en, de, fr]}
      required: [query]
  - name: get_cover
    description: Gives a picture of a book's cover.
    annotations: {readOnlyHint: true}
    inputSchema:
      type: object
      properties:
        id: {type: integer}
        isbn: {type: string, pattern: "^(?!000)[0-9]{13}$"}
      anyOf:
        - required: [id]
        - required: [isbn]
  - name: lend_book
    description: Lends a book to a member.
    annotations: {destructiveHint: false}
    inputSchema:
      type: object
      properties:
        id: {type: integer, description: The book's id.}
        member: {type: string}
        branch: {type: string}
      required: [id, member, branch]
  - name: send_reminders
    description: Writes to the members whose books are overdue.
    inputSchema:
      type: object
      properties:
        member: {type: string, description: Only this member. All if left out.}
