name: Request a docs audit
description: Have a public repository's docs audited against its history.
title: "Audit request: "
body:
  - type: markdown
    attributes:
      value: >-
        An audit lists the pages that name things the code no longer has, and the new names that no page mentions.
        It reads git history, runs nothing from the repository, and shows no email address. The result is posted here.
  - type: input
    id: repo
    attributes:
      label: Repository
      description: owner/name on GitHub, or a public git URL.
    validations:
      required: true
  - type: input
    id: docs_repo
    attributes:
      label: Docs repository
      description: Only if the docs live apart from the code.
  - type: input
    id: exclude
    attributes:
      label: Paths to leave out
      description: Patterns as in .gitignore, with spaces between.
  - type: checkboxes
    id: team
    attributes:
      label: Team map
      description: The map names who worked on which areas in the last 12 months, and suggests an owner for each task.
      options:
        - label: Leave the team map out
